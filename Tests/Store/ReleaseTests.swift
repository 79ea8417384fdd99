import FoundationEssentials

/// `Tests/Releases` has a database from each release, and what that release answered from it. They are never edited.
@Suite struct ReleaseTests {
  private static let folder = projectRoot + "/Tests/Releases"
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

  /// A later release may add fields.
  private static func holds(_ new: JSON?, all old: JSON) -> Bool {
    if let members = old.members { return members.allSatisfy { holds(new?[$0.name], all: $0.value) } }
    if let items = old.array {
      guard let newItems = new?.array, newItems.count == items.count else { return false }
      return zip(newItems, items).allSatisfy(holds)
    }
    if let number = old.double, let other = new?.double { return abs(number - other) < 1e-6 }
    return new == old
  }

  @Test(.enabled(if: ProcessInfo.processInfo.environment["KEEP_RELEASE"] != nil, "Only for a new release"))
  func `a new release leaves its database`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let ana = family.caretaker.session
      let ben = try await family.invite("Ben").user
      let phone = try await site.register(3, at: campus, "language: es, topics: [staff]")
      let key = try await site.key("roles: [publisher]")
      try await site.ok("PUT /v1/zones/TOWN/CENTRE", campus.circle(500))
      try await site.ok("POST /v1/templates", "{name: Evacuate, alert: {priority: 5, body: Leave.}}")
      try await site.ingest(site.cap("flood"))
      try await family.call("POST", "bookmarks", "{name: Bakery, \(east(300).fields)}")
      try await family.walk(0, 300)
      let place = try await site.enclosure("Pond", north: 10...60, east: 0...50)
      let photo = try await site.ok("POST /v1/guide-media", raw: [0xFF, 0xD8, 0xFF, 1]).id
      try await site.ok("PUT /v1/guides/\(place)/en/adult", "{title: Pond, media: [{id: '\(photo)'}]}")
      let alert = try await site.publish(4, "check_in: true, nearest: exhibit, translations: {es: {body: Salga.}}")
      try await site.finish(alert)
      try await site.ok(
        "POST /v1/alerts/\(alert)/check-ins", "{status: help, location: {\(campus.fields)}}", as: phone.secret)
      try await site.ok("POST /v1/alerts/\(alert)/ack", as: ana)
      try await site.ok("POST /v1/conversations", "{to: \(ben.email), text: Hello, attachment: /9j/AQ==}", as: ana)
      try await site.ok("POST /v1/contacts", "{person: \(ben.email)}", as: ana)
      try await site.ok("POST /v1/hazards", "{text: A fallen tree, location: {\(campus.fields)}}", as: ana)
      let points = (0...3).map {
        #"<trkpt lat="40.00\#($0)" lon="3"><ele>\#($0 * 5)</ele><time>2026-01-01T10:0\#($0):00Z</time></trkpt>"#
      }
      let run = try await site.ok(
        "POST /v1/runs", raw: "<gpx><trk><trkseg>\(points.joined())</trkseg></trk></gpx>".bytes, as: ana
      ).id
      let scheduled = try await site.publish(3, "send_at: '\(site.clock.now + 600)'")
      try await site.settle()

      let paths = [
        Site.admin: [
          "keys", "devices", "people", "audit", "events", "zones/TOWN/CENTRE", "help-requests",
          "alerts/\(alert)/check-ins",
        ],
        key: ["alerts", "alerts/\(alert)/deliveries", "templates", "hazards", "places/bundle", "topics"],
        phone.secret: ["devices/\(phone.id)/alerts"],
        ana: ["people/me/alerts", "care-links", "conversations", "contacts", "runs/\(run)"]
          + ["safe-zones", "bookmarks", "locations", "care"].map { "people/\(family.patient)/\($0)" },
      ]
      var questions: [JSON] = []
      for (secret, list) in paths {
        for path in list {
          let answer = try await site.ok("GET /v1/" + path, as: secret)
          questions.append(["path": "/v1/" + path, "as": secret, "answer": answer.json])
        }
      }
      _ = try Backup.write(
        site.database, to: "\(Self.folder)/\(Release.version).db", migrations: Plugins.standard.migrations)
      let record: JSON = ["time": site.clock.now + 1, "scheduled": scheduled, "questions": questions]
      try File(writing: "\(Self.folder)/\(Release.version).json", mode: 0o644).write(record.bytes + [10])
    }
  }
}
