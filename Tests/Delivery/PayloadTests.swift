@Suite struct PayloadTests {
  @Test(arguments: [false, true]) func `each priority has its headers, level and sound`(critical: Bool) async throws {
    try await withSite(.sqlite, "{apps: {campus: {apns: {critical_alerts: \(critical)}}}}") { site in
      let phone = try await site.register(1)
      for priority in 0...5 { try await site.send(priority) }
      #expect(site.pushes.map { $0.headers["apns-priority"] } == ["5", "5", "10", "10", "10", "10"])
      let top: JSON = critical ? "critical" : "time-sensitive"
      #expect(
        site.heard(by: phone, "aps.interruption-level") == [
          "passive", "passive", "active", "active", "time-sensitive", top,
        ])
      let sound = critical ? try json("{critical: 1, name: default, volume: 1}") : "default"
      #expect(site.heard(by: phone, "aps.sound") == [.null, .null, .null, "default", "default", sound])
    }
  }

  @Test func `the developer's own fields and data arrive`() async throws {
    try await withSite { site in
      try await site.register(1)
      let options = "{badge: 2, sound: a.caf, category: EXIT, thread_id: t, collapse_id: c, mutable_content: true}"
      let id = try await site.publish(3, "title: Flood, data: {screen: exits}, apns: \(options)")
      try await site.finish(id)
      let aps = """
        {alert: {title: Flood, body: Leave now.}, interruption-level: active, sound: a.caf, badge: 2, category: EXIT,
         thread-id: t, mutable-content: 1}
        """
      let push = site.pushes[0]
      #expect(push.payload["aps"] == (try json(aps)))
      #expect(push.payload["screen"] == "exits")
      #expect(push.payload.at("tocsin.id").text == id)
      #expect(push.payload.at("tocsin.kind") == "notice")
      #expect(push.headers["apns-collapse-id"] == "c")
    }
  }

  @Test func `a silent push is background with priority 5, whatever its own, and shows in no list`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      try await site.send(5, "body: null, apns: {background: true}", expecting: "accepted 1")
      let push = site.pushes[0]
      #expect(push.headers["apns-push-type"] == "background")
      #expect(push.headers["apns-priority"] == "5")
      #expect(push.payload["aps"] == ["content-available": 1])
      let list = try await site.list(of: phone)
      let feed = try await site.ok("GET /v1/feed")
      #expect(list.items.isEmpty)
      #expect(feed.items.isEmpty)
    }
  }

  @Test(arguments: ["नमस्ते ", "避難", "👨‍👩‍👧‍👦", "\"quoted\"\n", "\u{1}"])
  func `long text is cut between graphemes, and stays whole in the list`(piece: String) async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let whole = String(repeating: piece, count: 9000 / piece.utf8.count)
      try await site.send(3, "body: \(whole.json)", expecting: "accepted 1")
      let shown = site.heard(by: phone)[0].text
      #expect((4050...4096).contains(site.pushes[0].body.count))
      #expect(shown.last == "…")
      #expect(Array(whole).starts(with: shown.dropLast()))
      let listedBody = try await site.list(of: phone)["items.0.body"].text
      #expect(listedBody == whole)
    }
  }

  @Test func `exactly 4,096 bytes pass untouched, and oversized data is refused`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      try await site.send(3, "body: x")
      let fitting = String(repeating: "x", count: 4097 - site.pushes[0].body.count)
      try await site.send(3, "body: \(fitting)")
      #expect(site.pushes[1].body.count == 4096)
      #expect(site.heard(by: phone)[1].text == fitting)
      let oversized = try await site.call("POST /v1/alerts", raw: site.draft(3, "data: {a: \(fitting)}"))
      #expect(oversized.refuses(400, "`data`"))
    }
  }

  @Test(arguments: dialects) func `a device reads its language, its base language or the main text`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      var phones: [Phone] = []
      for (number, language) in ["pt-BR", "es_mx", "de", "null"].enumerated() {
        phones.append(try await site.register(number, "language: \(language)"))
      }
      try await site.send(3, "translations: {es: {body: Salga}, pt: {body: Saia}, pt-BR: {body: Sai}}")
      #expect(phones.flatMap { site.heard(by: $0) } == ["Sai", "Salga", "Leave now.", "Leave now."])
      let listedBody = try await site.list(of: phones[1])["items.0.body"]
      #expect(listedBody == "Salga")
    }
  }

  @Test func `a drill says so in every language, in the payload and in its all-clear`() async throws {
    try await withSite { site in
      let english = try await site.register(1)
      let spanish = try await site.register(2, "language: es")
      let id = try await site.publish(5, "drill: true, title: Fire, translations: {es: {body: Salga}}")
      try await site.finish(id)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: Over}")
      try await site.finish(id)
      #expect(site.heard(by: english) == ["DRILL: Leave now.", "DRILL: Over"])
      #expect(site.heard(by: spanish)[0] == "SIMULACRO / DRILL: Salga")
      #expect(site.heard(by: english, "tocsin.drill") == [true, true])
    }
  }

  @Test(arguments: dialects, [1, 150])
  func `a routine push is not stored while an emergency is live for that phone`(dialect: Dialect, crowd: Int)
    async throws
  {
    try await withSite(dialect) { site in
      let rows = (0..<crowd).map { "\(token($0)),hall\n" }.joined()
      try await site.ok("POST /v1/devices/import", raw: "token,topics\n\(rows)\(token(999)),".bytes)
      let emergency = try await site.publish(5, "audience: {topics: [hall]}")
      try await site.finish(emergency)
      func unstored(_ priority: Int) async throws -> Set<String> {
        try await site.send(priority)
        return site.pushes.suffix(crowd + 1).filter { $0.headers["apns-expiration"] == "0" }.tokens
      }
      let duringEmergency = try await unstored(2)
      #expect(duringEmergency == Set((0..<crowd).map(token)))
      let ofHigherPriority = try await unstored(3)
      #expect(ofHigherPriority.isEmpty)
      try await site.ok("POST /v1/alerts/\(emergency)/cancel", "{}")
      let afterEmergency = try await unstored(2)
      #expect(afterEmergency.isEmpty)
    }
  }
}
