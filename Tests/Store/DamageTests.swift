/// A stored value may be anything. None may end the process.
@Suite struct DamageTests {
  @Test func `a stored area that is cut short or holds a wild number is refused`() throws {
    let ring = [campus, east(100), campus.moved(north: 100, east: 0)]
    let stored = Area(circles: [Circle(campus, radius: 50)], polygons: Polygon.pieces([ring])).stored
    #expect(Area(stored: stored) != nil)
    for length in 0..<stored.count {
      #expect(Area(stored: Bytes(stored.prefix(length))) == nil)
    }
    for offset in stride(from: 0, to: stored.count, by: 8) {
      for number in [Double.nan, .infinity, 1e300, -1e300] {
        var damaged = stored
        damaged.replaceSubrange(offset..<offset + 8, with: number.bitPattern.bigEndianBytes)
        #expect(Area(stored: damaged) == nil)
      }
    }
  }

  @Test func `times stay in the calendar whatever is added to them`() {
    for start in [Instant(stored: Int64.min), .epoch, Instant(stored: Int64.max)] {
      for seconds in [Double.nan, .infinity, -1e300] {
        #expect(abs((start + seconds).seconds(since: .epoch)) < 2.6e11)
      }
    }
  }

  @Test func `damaged positions, thresholds and times stop neither an area alert nor a patient's alarm`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let inside = try await site.register(5, at: campus)
      try await site.register(6, at: campus)
      try await family.walk(0)
      try Session(site.database).transaction { sql in
        try sql.run("UPDATE positions SET lat = 1e300 WHERE device_id = (SELECT MAX(id) FROM devices)")
        try sql.run("UPDATE devices SET registered_at = \(Int64.min)")
        try sql.run(
          "UPDATE patients SET state = json_set(state, '$.thresholds.silence_minutes', 1e300, '$.last_good', \(Int64.max))"
        )
      }
      try await site.send(2, "audience: {area: \(campus.circle(100))}")
      try await site.ok("GET /v1/devices")
      try await family.walk(400)
      #expect(site.heard(by: inside) == ["Leave now."])
      #expect(family.told() == ["zone_exit 4"])
    }
  }
}
