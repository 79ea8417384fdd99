/// A person's export is read and sent in slices.
@Suite struct PersonExportTests {
  /// Adds a list to each export, and does something in its last slice, by when much has been sent.
  private struct LongListFeature: Feature {
    static let lastStep = Shared<(@Sendable () throws -> Void)?>(nil)

    init(_ settings: Settings) {}

    var observers: [Observer] {
      let list = StreamedJSON.list(from: 0) { number, _ in
        if number == 10 { try Self.lastStep.change { $0 }?() }
        return Slice(items: [StreamedJSON(String(repeating: "x", count: 50_000))], next: number < 10 ? number + 1 : nil)
      }
      return [Observer(of: PersonExportWanted.self) { _, _ in ["long": list] }]
    }
  }

  @Test(arguments: dialects)
  func `lists longer than a slice come whole and in order`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      _ = try await site.person("Ben")
      for subject in ["First", "Second"] {
        let opening = "{to: ben@example.org, subject: \(subject), text: Hello}"
        try await site.ok("POST /v1/conversations", opening, as: ana.session)
      }
      for name in ["Morning", "Evening"] {
        let track = #"<trkseg><trkpt lat="40" lon="2"/><trkpt lat="40.001" lon="2"/></trkseg>"#
        try await site.ok(
          "POST /v1/runs", raw: "<gpx><trk><name>\(name)</name>\(track)</trk></gpx>".bytes, as: ana.session)
      }
      let now = site.clock.now
      try Session(site.database).transaction { sql in
        let person = try sql.count("SELECT MIN(id) FROM people")
        let conversation = try sql.count("SELECT MIN(id) FROM conversations")
        for number in 1..<400 {
          try sql.run(
            """
            INSERT INTO messages (conversation_id, sender_id, text, at, alert_id, size)
            VALUES (\(conversation), \(person), \(String(number)), \(now), 0, 1)
            """)
        }
        try sql.run("INSERT INTO patients (person_id, state) VALUES (\(person), '{}')")
        // The damaged fixes fill a whole slice, and must not end the list.
        for age in 1...2500 {
          let fix = Fix(campus, accuracy: Double(age), time: now - Double(age))
          let stored = (1001...2000).contains(age) ? "{}" : try JSONCoding.stored(fix)
          try sql.run("INSERT INTO history (person_id, at, fix) VALUES (\(person), \(fix.time), \(stored))")
        }
      }

      let export = try await site.ok("GET /v1/people/me/export", as: ana.session)

      let names = [
        "alerts", "blocks", "bookmarks", "care_links", "care_teams", "check_ins", "contacts", "conversations",
        "description", "devices", "hazards",
        "help_requests", "history", "identities", "incidents", "journeys", "person", "photo", "rosters", "run_contacts",
        "runner", "runs",
        "safe_zones",
        "sessions",
      ]
      let texts = (1..<400).reversed().map { String($0) } + ["Hello"]
      let ages = Array(1...1000) + Array(2001...2500)
      #expect(export.json.members?.map(\.name).sorted() == names)
      #expect(export["conversations.*.subject"] == ["Second", "First"].json)
      #expect(export["conversations.1.messages.*.text"] == texts.json)
      #expect(export["history.*.accuracy"].array?.compactMap(\.int) == ages)
      #expect(export["runs.*.name"] == ["Morning", "Evening"].json)
      #expect(export["runs.0.track.0"].array?.count == 2)
      #expect(export.headers["content-type"] == "application/json")
      #expect(export.headers["content-length"] == nil)
    }
  }

  @Test func `a failed read or the person's deletion breaks the answer off`() async throws {
    try await withSite(started: false) { site in
      site.plugins = Plugins(
        features: Plugins.standard.features + [LongListFeature.self], providers: Plugins.standard.providers)
      try await site.start()
      let ana = try await site.person("Ana")
      func export() async throws -> Reply { try await site.call("GET /v1/people/me/export", as: ana.session) }
      #expect(try await export()["long"].array?.count == 11)

      LongListFeature.lastStep.change { $0 = { throw DatabaseError.damaged("A test") } }
      await #expect(throws: (any Error).self) { try await export() }

      let database = site.database
      LongListFeature.lastStep.change { step in
        step = { _ = try Session(database).transaction { try $0.run("DELETE FROM people") } }
      }
      await #expect(throws: (any Error).self) { try await export() }
      #expect(site.log.change { $0 }.count { $0.contains("broken off") } == 2)
    }
  }
}
