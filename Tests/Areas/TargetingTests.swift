/// Which positions put a device in an alert's area, and who may learn of it.
@Suite struct TargetingTests {
  private let day = 86400.0
  private let campusArea = "area: \(campus.circle(500))"
  private let outside = east(900)

  private let noPeople = "people: {targeted: 0, unreachable: 0}, channels: {}"

  @Test(arguments: dialects)
  func `only the newest fix counts, for a day, and no route shows it`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1)
      try await site.register(2)
      let start = site.clock.now
      let newest = "{\(campus.fields), time: '\(start - 10)'}"
      let older = "{\(outside.fields), time: '\(start - 60)'}"
      let olderButSentLater = "{\(outside.fields), accuracy: 5, time: '\(start - 30)'}"

      let report = "POST /v1/devices/\(phone.id)/locations"
      try await site.ok(report, "[\(newest), \(older), {lat: 0, lon: 0}]", as: phone.secret)
      try await site.ok(report, olderButSentLater, as: phone.secret)
      try await site.locate(phone, at: outside, accuracy: -1)
      let today = try await site.dryRun(campusArea)
      #expect(
        try today.json
          == expectedAnswer("{recipients: 1, unlocated: 1, stale: 0, public: true, held: false, \(noPeople)}"))

      for route in ["GET /v1/devices/\(phone.id)", "GET /v1/devices/export", "GET /v1/audit"] {
        let reply = try await site.ok(route)
        #expect(!reply.body.text.contains("40.33"), "\(route)")
      }
      let log = site.log.value.joined()
      #expect(!log.contains("40.3325"))

      site.clock.jump(by: day)
      let tomorrow = try await site.dryRun(campusArea)
      #expect(
        try tomorrow.json
          == expectedAnswer("{recipients: 0, unlocated: 2, stale: 0, public: true, held: false, \(noPeople)}"))

      // A fix that is dated in the future must not hide the next one.
      try await site.locate(phone, at: outside, age: -9000)
      let outcome = try await site.send(3, "audience: {\(campusArea), unlocated: true}")
      #expect(outcome == "accepted 1")
      try await site.locate(phone, at: campus)
      try await site.settle()
      #expect(site.pushes.map(\.token) == [token(2), token(1)])
    }
  }

  @Test(arguments: dialects)
  func `a watched spot counts wherever the device is, and never grows old`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: east(9000))
      let setSpots = "PUT /v1/devices/\(phone.id)/spots"

      try await site.ok(setSpots, "[{\(campus.fields)}, {\(east(100).fields)}]", as: phone.secret)
      site.clock.jump(by: 9 * day)
      let outcome = try await site.send(3, "audience: {\(campusArea)}")
      #expect(outcome == "accepted 1")

      try await site.ok(setSpots, "[]", as: phone.secret)
      let withoutSpots = try await site.dryRun(campusArea)
      #expect(withoutSpots["recipients"] == 0)

      let sixSpots = String(repeating: "{lat: 1, lon: 1},", count: 6)
      let tooMany = try await site.call(setSpots, "[\(sixSpots)]", as: phone.secret)
      #expect(tooMany.refuses(400, "5"))
    }
  }

  @Test(arguments: dialects)
  func `whoever comes to match a live alert gets it once`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let walker = try await site.register(1, "topics: [staff]")
      let passer = try await site.register(2, "topics: [staff]")
      let subscriber = try await site.register(3, at: campus)
      let latecomer = try await site.register(4, "topics: [staff]")
      let importedToken = token(5)
      let id = try await site.publish(5, "ttl: 600, audience: {\(campusArea), topics: [staff]}")
      site.clock.jump(by: 120)

      for point in [campus, outside, campus] {
        try await site.locate(walker, at: point)
      }
      let wayThrough = "[{\(campus.fields), time: '\(site.clock.now - 60)'}, {\(outside.fields)}]"
      try await site.ok("POST /v1/devices/\(passer.id)/locations", wayThrough, as: passer.secret)
      try await site.ok("PATCH /v1/devices/\(subscriber.id)", "{topics: [staff]}")
      let rows = "token;Latitude;Longitude;topics\n\(importedToken);40,3325;-3,766;staff"
      try await site.ok("POST /v1/devices/import", raw: rows.bytes)
      let outcome = try await site.finish(id)
      #expect(outcome == "accepted 4")

      try await site.ok("POST /v1/alerts/\(id)/updates", "{title: Still, notify: false}")
      try await site.locate(walker, at: campus)
      try await site.pass(600)
      try await site.locate(latecomer, at: campus)
      try await site.settle()
      let reached = site.pushes.map(\.token).sorted()
      #expect(reached == [walker.token, passer.token, subscriber.token, importedToken])
    }
  }

  @Test(arguments: dialects)
  func `a publisher cannot learn who was in an area`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus)
      let publisher = try await site.key("roles: [publisher]")
      let toArea = "audience: {\(campusArea)}"
      let toPhone = "audience: {devices: ['\(phone.id)']}"
      let areaAlert = try await site.publish(3, toArea)
      let phoneAlert = try await site.publish(3, toPhone)

      let addingArea = try await site.call("POST /v1/alerts/\(phoneAlert)/updates", "{\(toArea)}")
      let addingPhone = try await site.call("POST /v1/alerts/\(areaAlert)/updates", "{\(toPhone)}")
      #expect(addingArea.refuses(400, "locate"))
      #expect(addingPhone.refuses(400, "locate"))

      try await site.ok("POST /v1/alerts/\(areaAlert)/updates", "{audience: {topics: [nobody]}}")
      let deliveries = try await site.call("GET /v1/alerts/\(areaAlert)/deliveries", as: publisher)
      #expect(deliveries.refuses(403))

      try await site.ok("GET /v1/alerts/\(areaAlert)/deliveries")
      let audit = try await site.ok("GET /v1/audit")
      #expect(audit["items.0.action"] == "alert.read_recipients")
    }
  }
}
