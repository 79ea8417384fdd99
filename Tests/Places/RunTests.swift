@Suite struct RunTests {
  /// Each point is metres east and seconds from the start. The way rises by a hundredth.
  private func gpx(_ segments: [(Double, Double)]...) -> Bytes {
    let start = Instant(milliseconds: 1_700_000_000_000)
    let parts = segments.map { points in
      points.map {
        #"<trkpt lat="\#(east($0).lat)" lon="\#(east($0).lon)"><ele>\#($0 / 100)</ele><time>\#(start + $1)</time></trkpt>"#
      }.joined()
    }
    return "<gpx><trk><name>A &amp; B</name>\(parts.map { "<trkseg>\($0)</trkseg>" }.joined())</trk></gpx>".bytes
  }

  private func steady(from metres: Double = 0, at seconds: Double = 0, steps: Int = 50, speed: Double = 3) -> [(
    Double, Double
  )] {
    (0...steps).map { (metres + Double($0) * 10 * speed, seconds + Double($0) * 10) }
  }

  private func rounded(_ reply: Reply, _ names: String...) -> [Int?] {
    names.map { reply[$0].double.map { Int($0.rounded()) } }
  }

  @Test(arguments: dialects) func `a file is measured without its gaps and bad fixes, and comes out as it went in`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let (ana, ben) = try await (site.person("Ana"), site.person("Ben"))
      var first = [(900.0, -10.0)] + steady()
      first.insert((5000, 105), at: 12)
      let run = try await site.ok("POST /v1/runs", raw: gpx(first, steady(from: 2000, at: 900)), as: ana.session)
      #expect(
        rounded(run, "distance", "duration", "max_speed", "ascent", "descent", "dropped", "calories", "splits.1") == [
          3000, 1000, 3, 30, 0, 2, 249, 333,
        ])
      for verb in ["GET", "DELETE"] {
        #expect(try await site.call("\(verb) /v1/runs/\(run.id)", as: ben.session).status == 404)
      }

      try await site.ok("PUT /v1/runner", "{weight: 60, sex: female}", as: ben.session)
      let file = try await site.ok("GET /v1/runs/\(run.id)/gpx", as: ana.session).body
      let copy = try await site.ok("POST /v1/runs", raw: file, as: ben.session)
      #expect(
        rounded(copy, "distance", "duration", "dropped", "calories") == [3000, 1000, 0, 168] && copy["name"] == "A & B")

      let odd = [
        ("0", "1", "00:00"), ("0", "1.01", "10:00"), ("1e-20", "1.01", ""), ("1e-20", "1.01", "10:01"),
        ("1e-20", "1.01", "10:02"),
      ]
      .map { #"<trkpt lat="\#($0)" lon="\#($1)"><time>2026-01-01T00:\#($2)Z</time></trkpt>"# }
      #expect(
        try await site.ok(
          "POST /v1/runs", raw: "<gpx><trk><trkseg>\(odd.joined())</trkseg></trk></gpx>".bytes, as: ben.session)[
            "splits"
          ].array == [])

      let bus = steady() + steady(from: 1700, at: 510, steps: 20, speed: 20) + steady(from: 5730, at: 720)
      #expect(rounded(try await site.ok("POST /v1/runs", raw: gpx(bus), as: ana.session), "distance") == [3030])
      #expect(rounded(try await site.ok("GET /v1/runs/totals", as: ana.session), "runs", "distance") == [2, 6030])
      #expect(try await site.call("POST /v1/runs", raw: "<kml/>".bytes, as: ana.session).refuses(400, "not GPX"))
    }
  }

  @Test(arguments: dialects) func `a live run gives splits and a best, and the contact hears of a stop and of lateness`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let (ana, ben) = try await (site.person("Ana"), site.person("Ben"))
      try await site.ok("POST /v1/runs", raw: gpx(steady(steps: 40, speed: 2.6)), as: ana.session)
      try await site.settle()
      let (phone, contact) = try await (site.register(1, as: ana.session), site.register(2, as: ben.session))
      func kinds(_ phone: Phone) -> [String] { site.heard(by: phone, "tocsin.kind").map(\.text) }
      try await site.publish(4, "audience: {area: \(east(1200).circle(50))}")
      let run = try await site.ok("POST /v1/runs/live", "{contact: \(ben.email), back_within: 1200}", as: ana.session)
        .id
      #expect(try await site.call("POST /v1/runs/live", "{}", as: ana.session).status == 409)
      for metres in [0.0, 400, 800, 1200] {
        try await site.locate(phone, at: east(metres))
        try await site.pass(100)
      }
      try await site.locate(phone, at: east(1500), accuracy: 41)
      try await site.locate(phone, at: Coordinate(lat: 0, lon: 0))
      #expect(Set(kinds(phone)) == ["run_split", "notice"] && kinds(contact).isEmpty)
      try await site.pass(250)
      try await site.locate(phone, at: east(1300))
      try await site.ok("PATCH /v1/runs/\(run)", "{state: paused}", as: ana.session)
      try await site.settle()
      try await site.pass(600)
      let done = try await site.ok("PATCH /v1/runs/\(run)", "{state: finished}", as: ana.session)
      try await site.settle()
      #expect(rounded(done, "distance", "dropped") == [1300, 2])
      #expect(kinds(contact) == ["run_still", "run_moving", "run_overdue", "run_back"])
      #expect(kinds(phone).dropFirst(2).sorted() == ["run_best", "run_best", "run_finished"])
    }
  }

  @Test(.needsSamples) func `real files have their known lengths, and tell no more than they know`() async throws {
    try await withSite(.sqlite) { site in
      let runner = try await site.person("Ana")
      for (name, metres, isTimed) in [
        ("gpsbabel-multi-track-partial-time", 14897.0, false), ("gpsbabel-no-elevation", 4575, true),
        ("gpsbabel-1901-times", 2698, false),
        ("garmin-tc-empty-segment", 86, true), ("caltopo-two-tracks", 10970, true),
        ("alltrails-route-only", 3210, false),
        ("osmand-three-segments", 244, true), ("nike-offset-time", 1.6, true),
      ] {
        let run = try await site.ok("POST /v1/runs", raw: sample("tracks/\(name).gpx"), as: runner.session)
        #expect(
          abs((run["distance"].double ?? 0) - metres) < max(1, metres / 50) && (run["duration"] != .null) == isTimed,
          "\(name) \(run.body.text)")
      }
    }
  }
}
