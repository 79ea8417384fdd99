import FoundationEssentials

/// Adds this release to `Tests/Releases`, with something of every feature in its database.
@Suite struct ReleaseRecording {
  @Test(.enabled(if: ProcessInfo.processInfo.environment["KEEP_RELEASE"] != nil, "Only for a new release"))
  func `a new release leaves its database`() async throws {
    try await withCampus { office in
      let site = office.site
      let family = try await Family(site)
      let ana = family.caretaker.session
      let ben = try await family.invite("Ben").user
      try site.verifyAddresses()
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
      let officePaths = try await useRoster(at: office) + useTools(at: site)
      let carePaths = try await useCare(of: family)
      let chief = try await site.staff("Chief")
      let recoveryCode = try await Authenticator(for: chief, at: site).recoveryCodes[0]
      let scheduled = try await site.publish(3, "send_at: '\(site.clock.now + 600)'")
      try await office.pass()

      // The answers are those of a gateway with no mocks of texts and mail, as in the test that asks again.
      for name in ["sms", "voice", "smtp"] { site.settings[name] = nil }
      try await site.restart()

      let paths = [
        Site.admin: [
          "keys", "devices", "people", "audit", "events", "zones/TOWN/CENTRE", "help-requests",
          "alerts/\(alert)/check-ins",
        ] + officePaths,
        key: ["alerts", "alerts/\(alert)/deliveries", "templates", "hazards", "places/bundle", "topics"],
        phone.secret: ["devices/\(phone.id)/alerts"],
        ana: ["people/me/alerts", "care-links", "conversations", "contacts", "runs/\(run)"] + carePaths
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
        site.database, to: "\(ReleaseTests.folder)/\(Release.version).db", migrations: Plugins.standard.migrations)
      let login: JSON = ["email": chief.email, "password": User.password, "code": recoveryCode]
      let record: JSON = [
        "time": site.clock.now + 1, "scheduled": scheduled, "second_factor": login, "questions": questions,
      ]
      try File(writing: "\(ReleaseTests.folder)/\(Release.version).json", mode: 0o644).write(record.bytes + [10])
    }
  }

  // Each of these returns the paths that show what it has stored.

  private func useRoster(at office: Campus) async throws -> [String] {
    let alert = try await office.publish(to: "s11, s12, s13", "reach: [{by: email}, {by: sms}]")
    try await office.pass()
    try await office.wait(for: "channels.sms.received", of: alert, toBe: 2)
    return ["external-people/s11", "alerts/\(alert)", "alerts/\(alert)/recipients", "alerts/\(alert)/revisions"]
  }

  private func useTools(at site: Site) async throws -> [String] {
    _ = try await site.key("roles: [publisher], scope: {topics: [staff]}")
    let member = "{status: firing, labels: {alertname: DiskFull}}"
    try await site.ok(
      "POST /v1/inbound/alertmanager?topics=staff", "{groupKey: disks, status: firing, alerts: [\(member)]}")
    try await site.ok("POST /v1/feedback", "{text: The map is slow.}", as: nil)
    return ["feedback"]
  }

  private func useCare(of family: Family) async throws -> [String] {
    try await family.site.ok("POST /v1/care-teams", "{name: Sunny}", as: family.caretaker.session)
    try await family.call("POST", "searches", "{}")
    return ["care-teams", "people/\(family.patient)/incidents"]
  }
}
