/// What people report to the staff, and who hears of it.
@Suite struct FeedbackTests {
  @Test(arguments: dialects)
  func `feedback is announced once a day, and goes with the alerts`(dialect: Dialect) async throws {
    try await withSite(dialect, "{retention: {alert_days: 1}}") { site in
      let phone = try await site.register(1, as: site.staff("Olga", "roles: [admin]").session)
      try await site.ok("POST /v1/feedback", "{text: first}", as: nil)
      try await site.ok("POST /v1/feedback", "{text: second, contact: Room 4}", as: nil)
      try await site.settle()

      #expect(site.heard(by: phone, "tocsin.kind") == ["feedback"])
      #expect(try await site.ok("GET /v1/feedback")["items.*.text"] == ["second", "first"])
      site.clock.jump(by: 2 * 86400)
      try await site.restart()
      try await until { try await site.ok("GET /v1/feedback").items.isEmpty }
    }
  }

  @Test func `whoever reports a hazard learns how many publishers can be told`() async throws {
    try await withSite { site in
      let student = try await site.person("Ana")
      let report = "{text: A cable is down, location: {\(campus.fields)}}"
      let scoped = try await site.register(1, as: site.staff("Sam", "roles: [publisher], scope: {topics: [a]}").session)
      let unheard = try await site.ok("POST /v1/hazards", report, as: student.session)
      let phone = try await site.register(2, as: site.staff("Olga").session)
      let heard = try await site.ok("POST /v1/hazards", report, as: student.session)
      try await site.settle()

      #expect(unheard["told"] == 0)
      #expect(heard["told"] == 1)
      #expect(site.heard(by: phone, "tocsin.kind") == ["hazard"])
      #expect(site.heard(by: scoped).isEmpty)
    }
  }
}
