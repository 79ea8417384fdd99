/// What still holds after the machine's clock is set back.
@Suite struct ClockTests {
  /// Sets the clock back ten minutes, after the server has recorded the time before.
  private func setClockBack(at site: Site, restarting: Bool = false) async throws {
    let before = site.clock.now
    try await until {
      try site.count("SELECT value FROM counters WHERE name = 'last_seen_time'") >= before.milliseconds
    }
    if restarting {
      try await site.stop()
    }
    site.clock.jump(by: -600)
    if restarting {
      try await site.start()
    }
    try await until { site.log.value.contains { $0.contains("The clock was set back") } }
  }

  @Test(arguments: dialects, [false, true])
  func `a live alert stays in the feed and repeats, and responders are still called`(dialect: Dialect, restarting: Bool)
    async throws
  {
    try await withSite(dialect) { site in
      let responder = try await site.responder("Rita", phone: 1)
      let resident = try await site.register(2, "topics: [hall]")
      let id = try await site.publish(5, "audience: {topics: [hall]}, public: true, repeat: {interval: 60, limit: 5}")
      try await site.ok("POST /v1/help-requests", as: resident.secret)
      try await site.settle()

      try await setClockBack(at: site, restarting: restarting)
      let feed = try await site.ok("GET /v1/feed")
      #expect(feed["items.*.live"] == [true])

      try await site.pass(65)
      #expect(site.heard(by: responder.phone, "tocsin.kind") == ["help", "help"])
      let alert = try await site.alert(id)
      #expect(alert["repeats"] == 1)
    }
  }

  @Test func `a scheduled alert keeps its time and its repeats`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      try await site.publish(4, "send_at: '\(site.clock.now + 300)', repeat: {interval: 60, limit: 1}")

      // The alert is then 900 seconds away.
      try await setClockBack(at: site)
      try await site.pass(800)
      #expect(site.pushes.isEmpty)

      try await site.pass(110)
      try await site.pass(60)
      #expect(site.heard(by: phone, "tocsin.revision") == [1, 2])
    }
  }

  @Test func `a patient's next fix does not count as late`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.walk(0)

      try await setClockBack(at: site)
      try await family.walk(400)

      #expect(family.told() == ["zone_exit 4"])
    }
  }
}
