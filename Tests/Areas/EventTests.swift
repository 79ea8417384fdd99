/// How CAP messages about one hazard become an alert, its updates and its all-clear.
@Suite struct EventTests {
  private let cancel = "<msgType>Cancel</msgType>"
  private let hour = 3600.0

  @Test(arguments: dialects)
  func `an update is pushed again only for a higher priority or a new instruction`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let near = try await site.register(1, at: campus, "language: es")
      let far = try await site.register(2, at: east(4000))

      let first = try await site.ingest(site.cap("A"))
      #expect(first == ["send"])
      let duplicate = try await site.ingest(site.cap("A"))
      #expect(duplicate == ["ignore"])

      let newDescription = "<description>Higher.</description>"
      let reworded = try await site.ingest(site.cap("B", minute: 1, follows: "A", info: newDescription))
      #expect(reworded == ["update"])
      let list = try await site.list(of: near)
      #expect(list["items.*.body"] == ["Higher."])

      let wider = "<circle>\(campus.lat),\(campus.lon) 5</circle>"
      let leave = "<instruction>Leave now.</instruction>"
      let leaveInCapitals = "<instruction>LEAVE\nNOW</instruction>"
      try await site.ingest(site.cap("C", minute: 2, follows: "B", area: wider))
      try await site.ingest(site.cap("D", minute: 3, follows: "C", info: leave, area: wider))
      try await site.ingest(site.cap("E", minute: 4, follows: "D", info: leaveInCapitals, area: wider))
      try await site.ingest(site.cap("F", minute: 5, follows: "E", info: leave + "<severity>Extreme</severity>"))
      let ended = try await site.ingest(site.cap("G", minute: 6, follows: "F", head: cancel))

      #expect(ended == ["cancel"])
      #expect(site.heard(by: near, "tocsin.priority") == [4, 4, 5, 4])
      #expect(site.heard(by: far, "tocsin.priority") == [4, 4, 5, 4])
      let allClear: JSON = ["title": "Fin de la alerta: River flood", "body": "Este aviso ha finalizado."]
      #expect(site.heard(by: near, "aps.alert").last == allClear)
      let alertIDs = Set(site.pushes.map { $0.payload.at("tocsin.id").text })
      #expect(alertIDs.count == 1)
    }
  }

  @Test(arguments: ["ABC", "ACB", "BAC", "BCA", "CAB", "CBA"])
  func `in whatever order they arrive, the newest message has the last word`(order: String) async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      let messages: [Character: String] = [
        "A": site.cap("A"),
        "B": site.cap("B", minute: 1, follows: "A"),
        "C": site.cap("C", minute: 2, follows: "A", head: cancel),
      ]

      for name in order {
        let message = try #require(messages[name])
        try await site.ingest(message)
      }

      let isCancelledFirst = order.first == "C"
      let expected: [JSON] = isCancelledFirst ? [] : ["disaster", "all_clear"]
      #expect(site.heard(by: phone, "tocsin.kind") == expected)
      let disasters = try await site.ok("GET /v1/disasters")
      #expect(disasters.items.isEmpty)
    }
  }

  @Test func `what is not a real, public and current warning never goes out, and ends none`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      let green = "<parameter><valueName>awareness_level</valueName><value>1; Green; Minor</value></parameter>"
      let nonWarnings = [
        site.cap("1", head: "<status>Exercise</status>"),
        site.cap("2", head: "<scope>Private</scope>"),
        site.cap("3", head: "<msgType>Ack</msgType>"),
        site.cap("4", info: "<expires>\(site.clock.now - 1)</expires>"),
        site.cap("5", info: green),
        site.cap("6", info: "<description>This is a test of the sirens.</description>"),
        site.cap("7").replacing(/<expires>[^<]*/, with: "<expires>date:now"),
        site.cap("8", info: "<b>broken"),
      ]
      let warning = site.cap("A", info: "<description>Roads & bridges: this is not a test.</description>")
      let testOfCancel = site.cap("9", minute: 1, follows: "A", head: cancel + "<status>Test</status>")
      let messages = nonWarnings + [warning, testOfCancel]

      let actions = try await site.ingest(messages.map { "<?xml version='1.0'?>" + $0 }.joined())

      let expected: [String] = nonWarnings.map { _ in "ignore" } + ["send", "ignore"]
      #expect(actions == expected.json)
      #expect(site.heard(by: phone) == ["Roads & bridges: this is not a test."])
    }
  }

  @Test func `a document that cannot be read as CAP is refused with the cause`() async throws {
    try await withSite { site in
      let withEntity = "<!DOCTYPE a [<!ENTITY e 'x'>]>" + site.cap("&e;")
      let causes: KeyValuePairs = [
        withEntity: "entity",
        "<html></html>": "not CAP",
        "": "empty",
        "<alert>": "line 1",
        "{\"a\":1}": "not CAP",
      ]

      for (document, cause) in causes {
        let reply = try await site.call("POST /v1/ingest", raw: document.bytes)
        #expect(reply.refuses(400, cause))
      }
    }
  }

  @Test func `two hazards in one place are two alerts, and so are two intensities of one`() async throws {
    try await withSite { site in
      let outskirts = east(9000)
      let near = try await site.register(1, at: campus)
      let far = try await site.register(2, at: outskirts)

      let wind = site.cap("wind", info: "<event>Wind</event>")
      let ice = site.cap("ice", info: "<event>Ice</event>")
      try await site.ingest(wind + ice)
      #expect(site.heard(by: near).count == 2)

      let outerArea = "<area><circle>\(outskirts.lat),\(outskirts.lon) 1</circle></area>"
      let minorFlood = "<info><event>Flood</event><severity>Minor</severity>\(outerArea)</info>"
      let begun = try await site.ingest(site.cap("A", head: minorFlood))
      let ended = try await site.ingest(site.cap("B", minute: 1, follows: "A", head: cancel))

      #expect(begun == ["send", "send"])
      #expect(ended == ["cancel", "cancel"])
      #expect(site.heard(by: far, "tocsin.priority") == [2, 2])
      #expect(site.heard(by: near, "tocsin.priority") == [4, 4, 4, 4])
    }
  }

  @Test(arguments: dialects)
  func `a distant hazard goes out quietly, and in full when it is near`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus)
      let onset = site.clock.now + 20 * hour
      // A hazard is near from twelve hours before its onset.
      let timeUntilNear = 8 * hour

      try await site.ingest(site.cap("A", info: "<onset>\(onset)</onset><expires>\(onset + hour)</expires>"))
      try await site.restart()
      try await site.pass(timeUntilNear + 1)

      #expect(site.heard(by: phone, "tocsin.priority") == [2, 4])
    }
  }

  @Test func `a key's highest priority caps what it ingests`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      let cappedKey = try await site.key("roles: [publisher], max_priority: 3")

      try await site.ingest(site.cap("A"), as: cappedKey)
      try await site.ingest(site.cap("A"))
      let cancelled = try await site.ingest(site.cap("B", minute: 1, follows: "A", head: cancel), as: cappedKey)

      #expect(cancelled == ["ignore"])
      #expect(site.heard(by: phone, "tocsin.priority") == [3, 4])
    }
  }

  @Test func `a message whose holes would be copied without bound is refused by name`() async throws {
    let count = 400
    let polygons = (0..<count).map { "<polygon>0,0 0,9 9,9 9,\(Double($0) / 1000) 0,0</polygon>" }.joined()
    let hole = "<geocode><valueName>EXCLUDE_POLYGON</valueName><value>1,1 1,2 2,2 1,1</value></geocode>"
    try await withSite { site in
      let message = site.cap("holes", area: polygons + String(repeating: hole, count: count))

      let report = try await site.ok("POST /v1/ingest", raw: message.bytes)

      #expect(report["items.0.reason"].text.contains("vertices"))
    }
  }
}
