import FoundationEssentials

/// `Tests/Releases` has a database from each release, and what that release answered from it. They are never edited.
@Suite struct ReleaseTests {
  static let folder = projectRoot + "/Tests/Releases"
  private static let fileNames = (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
  private static let releases = fileNames.filter { $0.hasSuffix(".db") }

  @Test func `this release has left its database`() { #expect(Self.releases.contains("\(Release.version).db")) }

  @Test(arguments: releases, dialects) func `a release's database opens whole, and sends`(
    file: String, dialect: Dialect
  ) async throws {
    let record = try JSON(parsing: File.contents(of: "\(Self.folder)/\(file.dropLast(3)).json"))
    try await withSite(dialect, started: false) { site in
      let copy = try site.scratch.write("release", File.contents(of: "\(Self.folder)/\(file)"))
      _ = try Backup.restore(copy, to: site.database, replacing: false, migrations: Plugins.standard.migrations)
      let recordedAt = try #require(Instant(rfc3339: record.at("time").text))
      site.clock.jump(by: recordedAt.seconds(since: site.clock.now))
      try await site.start()
      for question in try #require(record["questions"]?.array) {
        let answer = try await site.ok("GET " + question.at("path").text, as: question.at("as").text)
        #expect(Self.holds(answer.json, all: question.at("answer")), "\(question.at("path")): \(answer.body.text)")
      }
      let signIn = try await site.signIn("ana@example.org").status
      #expect(signIn == 201)
      if let login = record["second_factor"] {
        #expect(try await site.call("POST /v1/sessions", raw: login.bytes, as: nil).status == 201)
      }
      try await site.pass(601)
      try await site.finish(record.at("scheduled").text, expecting: "accepted 3")
    }
  }

  @Test(.heavy, arguments: dialects)
  func `letters and events that waited in the first release's queues still wait, in order`(
    dialect: Dialect
  ) throws {
    let scratch = try Scratch()
    let session = try Session(dialect.fresh(in: scratch))
    try session.transaction { sql in
      try sql.migrate(to: Plugins.standard.migrations.filter { $0.number <= 12 })
      let person = try sql.insert("INSERT INTO people (name, created_at) VALUES ('Ana', 0)")
      try sql.run(
        """
        INSERT INTO outbox (person_id, recipient, subject, body, purpose, priority, due_at, expires_at)
        VALUES (\(person), 'ana@example.org', 'Reset', 'Open the link.', 'reset', 2, 0, \(sql.now + 60))
        """)
      for name in ["msg_first", "msg_second"] {
        try sql.run(
          """
          INSERT INTO announcements (webhook, message_id, body, priority, due_at, expires_at)
          VALUES ('relay', \(name), \(#"{"data":{"alert":{"id":"a"}}}"#), 4, 0, \(sql.now + 60))
          """)
      }
    }
    try session.transaction { sql in
      try sql.migrate(to: Plugins.standard.migrations)
      let outgoing = try AppTransaction(writing: sql, Installation(channels: [], in: sql)).outgoing
      let relay = Outlet(name: "webhook relay")

      let letters = try outgoing.lease(on: .email, upTo: 9, lasting: 9).map(\.message)
      let events = try outgoing.lease(on: relay, upTo: 9, lasting: 9).map(\.message)

      #expect(letters.count == 1)
      let letter = try #require(letters.first)
      #expect(letter.address == "ana@example.org")
      #expect(letter.subject == "Reset")
      #expect(letter.body == "Open the link.")
      #expect(letter.purpose == "reset")
      #expect(events.map(\.messageID) == ["msg_first"])
      #expect(try outgoing.status(of: relay).waiting == 2)
    }
  }

  /// A later release may add fields. A key's last use changes with the asking itself.
  private static func holds(_ new: JSON?, all old: JSON) -> Bool {
    if let members = old.members {
      return members.allSatisfy { $0.name == "last_used_at" || holds(new?[$0.name], all: $0.value) }
    }
    if let items = old.array {
      guard let newItems = new?.array, newItems.count == items.count else { return false }
      return zip(newItems, items).allSatisfy(holds)
    }
    if let number = old.double, let other = new?.double { return abs(number - other) < 1e-6 }
    return new == old
  }
}
