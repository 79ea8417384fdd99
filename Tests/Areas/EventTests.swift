@Suite struct EventTests {
  private let cancel = "<msgType>Cancel</msgType>"

  private func zones(_ codes: String...) -> String {
    codes.map { "<geocode><valueName>\nUGC\t</valueName><value> \($0)\n</value></geocode>" }.joined()
  }

  @Test(arguments: dialects) func `an update is pushed again only for a higher priority or a new instruction`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let (near, far) = (
        try await site.register(1, at: campus, "language: es"), try await site.register(2, at: east(4000))
      )
      let wider = "<circle>\(campus.lat),\(campus.lon) 5</circle>"
      let leave = "<instruction>Leave now.</instruction>"
      #expect(try await site.ingest(site.cap("A")) == ["send"])
      #expect(try await site.ingest(site.cap("A")) == ["ignore"])
      #expect(
        try await site.ingest(site.cap("B", minute: 1, follows: "A", info: "<description>Higher.</description>")) == [
          "update"
        ])
      #expect(try await site.list(of: near)["items.*.body"] == ["Higher."])
      try await site.ingest(site.cap("C", minute: 2, follows: "B", area: wider))
      try await site.ingest(site.cap("D", minute: 3, follows: "C", info: leave, area: wider))
      try await site.ingest(
        site.cap("E", minute: 4, follows: "D", info: "<instruction>LEAVE\nNOW</instruction>", area: wider))
      try await site.ingest(site.cap("F", minute: 5, follows: "E", info: leave + "<severity>Extreme</severity>"))
      #expect(try await site.ingest(site.cap("G", minute: 6, follows: "F", head: cancel)) == ["cancel"])
      #expect(
        site.heard(by: near, "tocsin.priority") == [4, 4, 5, 4]
          && site.heard(by: far, "tocsin.priority") == [4, 4, 5, 4])
      #expect(
        site.heard(by: near, "aps.alert").last == [
          "title": "Fin de la alerta: River flood", "body": "Este aviso ha finalizado.",
        ])
      #expect(Set(site.pushes.map { $0.payload.at("tocsin.id").text }).count == 1)
    }
  }

  @Test(arguments: ["ABC", "ACB", "BAC", "BCA", "CAB", "CBA"])
  func `in whatever order they arrive, the newest message has the last word`(order: String) async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      let messages: [Character: String] = [
        "A": site.cap("A"), "B": site.cap("B", minute: 1, follows: "A"),
        "C": site.cap("C", minute: 2, follows: "A", head: cancel),
      ]
      for name in order { try await site.ingest(#require(messages[name])) }
      #expect(site.heard(by: phone, "tocsin.kind") == (order.first == "C" ? [] : ["disaster", "all_clear"]))
      #expect(try await site.ok("GET /v1/disasters").items.isEmpty)
    }
  }

  @Test func `what is not a real, public and current warning never goes out, and ends none`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      let green = "<parameter><valueName>awareness_level</valueName><value>1; Green; Minor</value></parameter>"
      let messages = [
        site.cap("1", head: "<status>Exercise</status>"), site.cap("2", head: "<scope>Private</scope>"),
        site.cap("3", head: "<msgType>Ack</msgType>"), site.cap("4", info: "<expires>\(site.clock.now - 1)</expires>"),
        site.cap("5", info: green), site.cap("6", info: "<description>This is a test of the sirens.</description>"),
        site.cap("7", info: "<expires>date:now</expires>"), site.cap("8", info: "<b>broken"),
        site.cap("A", info: "<description>Roads & bridges: this is not a test.</description>"),
        site.cap("9", minute: 1, follows: "A", head: cancel + "<status>Test</status>"),
      ]
      let file = messages.map { "<?xml version='1.0'?>" + $0 }.joined()
      #expect(try await site.ingest(file) == (Array(repeating: "ignore", count: 8) + ["send", "ignore"]).json)
      #expect(site.heard(by: phone) == ["Roads & bridges: this is not a test."])
      let bomb = "<!DOCTYPE a [<!ENTITY e 'x'>]>" + site.cap("&e;")
      for (text, words) in [
        (bomb, "entity"), ("<html></html>", "not CAP"), ("", "empty"), ("<alert>", "line 1"), ("{\"a\":1}", "not CAP"),
      ] {
        #expect(try await site.call("POST /v1/ingest", raw: text.bytes).refuses(400, words))
      }
    }
  }

  @Test func `two hazards in one place are two alerts, and so are two intensities of one`() async throws {
    try await withSite { site in
      let (near, far) = (try await site.register(1, at: campus), try await site.register(2, at: east(9000)))
      try await site.ingest(site.cap("wind", info: "<event>Wind</event>") + site.cap("ice", info: "<event>Ice</event>"))
      #expect(site.heard(by: near).count == 2)
      let outer =
        "<info><event>Flood</event><severity>Minor</severity><area><circle>\(east(9000).lat),\(east(9000).lon) 1</circle></area></info>"
      #expect(try await site.ingest(site.cap("A", head: outer)) == ["send", "send"])
      #expect(try await site.ingest(site.cap("B", minute: 1, follows: "A", head: cancel)) == ["cancel", "cancel"])
      #expect(
        site.heard(by: far, "tocsin.priority") == [2, 2] && site.heard(by: near, "tocsin.priority") == [4, 4, 4, 4])
    }
  }

  @Test(arguments: dialects) func `a distant hazard goes out quietly, and in full when it is near`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (phone, onset) = (try await site.register(1, at: campus), site.clock.now + 20 * 3600)
      try await site.ingest(site.cap("A", info: "<onset>\(onset)</onset><expires>\(onset + 3600)</expires>"))
      try await site.restart()
      try await site.pass(8 * 3600 + 1)
      #expect(site.heard(by: phone, "tocsin.priority") == [2, 4])
    }
  }

  @Test func `a key's highest priority caps what it ingests`() async throws {
    try await withSite { site in
      let (phone, key) = (
        try await site.register(1, at: campus), try await site.key("roles: [publisher], max_priority: 3")
      )
      try await site.ingest(site.cap("A"), as: key)
      try await site.ingest(site.cap("A"))
      #expect(try await site.ingest(site.cap("B", minute: 1, follows: "A", head: cancel), as: key) == ["ignore"])
      #expect(site.heard(by: phone, "tocsin.priority") == [3, 4])
    }
  }

  @Test(arguments: dialects) func `an unplaced event waits for its zone, or for a person to place it`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus)
      #expect(
        try await site.ingest(site.cap("A", area: zones("Z1", "Z2")) + site.cap("B", area: "")) == [
          "unplaced", "unplaced",
        ])
      #expect(try await site.ok("GET /v1/status")["unplaced"] == 2 && site.pushes.isEmpty)
      for code in ["Z1", "Z2"] { try await site.ok("PUT /v1/zones/UGC/\(code)", campus.circle(900)) }
      try await site.pass(3)
      #expect(site.heard(by: phone).count == 1)
      let left = try await site.ok("GET /v1/events?state=unplaced")
      #expect(left["items.*.identifier"] == ["B"])
      try await site.ok("PUT /v1/events/\(left["items.0.id"].text)/area", campus.circle(900))
      try await site.settle()
      #expect(site.heard(by: phone).count == 2)
    }
  }

  @Test func `a cancel for some zones is no all-clear for the others`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      try await site.ok("PUT /v1/zones/UGC/Z1", campus.circle(900))
      try await site.ok("PUT /v1/zones/UGC/Z2", east(9000).circle(900))
      try await site.ingest(site.cap("A", area: zones("Z1", "Z2")))
      try await site.ingest(site.cap("B", minute: 1, follows: "A", head: cancel, area: zones("Z2")))
      try await site.register(2, at: east(9000))
      #expect(try await site.ok("GET /v1/disasters?lat=\(campus.lat)&lon=\(campus.lon)&radius=0").items.count == 1)
      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster"])
      try await site.ingest(site.cap("C", minute: 2, follows: "A", head: cancel, area: zones("Z1")))
      #expect(site.pushes.count == 2 && site.heard(by: phone, "tocsin.kind").last == "all_clear")
    }
  }

  @Test(arguments: dialects) func `one earthquake is one alert, whatever its id or its source`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (near, far) = (try await site.register(1, at: east(20_000)), try await site.register(2, at: east(150_000)))
      let origin = site.clock.now - 100
      func usgs(_ ids: String, magnitude: Double, age: Double = 0, status: String = "reviewed") throws -> String {
        let facts =
          "mag: \(magnitude), time: \((origin - age).milliseconds), updated: \(site.clock.now.milliseconds), ids: ',\(ids),', status: \(status)"
        return try json(
          "{features: [{id: \(ids.suffix(3)), properties: {\(facts)}, geometry: {coordinates: [\(campus.lon), \(campus.lat), 10]}}]}"
        ).description
      }
      let gdacs = """
        <rss><channel><item><title>Orange earthquake alert (Magnitude 6.1M, Depth:12km)</title><guid>EQ1</guid>
        <gdacs:eventtype>EQ</gdacs:eventtype><gdacs:eventid>1</gdacs:eventid><gdacs:alertlevel>Orange</gdacs:alertlevel>
        <gdacs:fromdate>\(origin + 9)</gdacs:fromdate><georss:point>40.4 -3.7</georss:point></item></channel></rss>
        """
      #expect(try await site.ingest(usgs("old", magnitude: 7, age: 3600)) == ["ignore"])
      #expect(try await site.ingest(usgs("us1", magnitude: 6)) == ["send"])
      #expect(try await site.ingest(gdacs) == ["update"])
      #expect(site.heard(by: far).isEmpty)
      #expect(try await site.ingest(usgs("us1,ci2", magnitude: 6.5)) == ["update"])
      #expect(
        site.heard(by: near, "aps.alert.title") == ["Earthquake of magnitude 6.0"] && site.heard(by: far).count == 1)
      #expect(try await site.ingest(usgs("ci2", magnitude: 6.5, status: "deleted")) == ["cancel"])
      #expect(try await site.ingest(usgs("us3", magnitude: 5, age: -30)) == ["send"])
    }
  }
}
