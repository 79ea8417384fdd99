@Suite struct RunTests {
  /// A point so many metres east of the campus, and so many seconds after the start.
  private struct TrackPoint {
    let metres: Double
    let seconds: Double
  }

  private struct SampleTrack {
    let name: String
    let metres: Double
    let isTimed: Bool
  }

  /// A GPX file with these segments. The way rises by one metre in a hundred.
  private func gpx(_ segments: [TrackPoint]...) -> Bytes {
    let start = Instant(milliseconds: 1_700_000_000_000)
    var track = "<name>A &amp; B</name>"
    for segment in segments {
      track += "<trkseg>"
      for point in segment {
        let place = east(point.metres)
        let details = "<ele>\(point.metres / 100)</ele><time>\(start + point.seconds)</time>"
        track += #"<trkpt lat="\#(place.lat)" lon="\#(place.lon)">\#(details)</trkpt>"#
      }
      track += "</trkseg>"
    }
    return "<gpx><trk>\(track)</trk></gpx>".bytes
  }

  /// Points ten seconds apart, at a constant `speed` in metres a second.
  private func steady(from metres: Double = 0, at seconds: Double = 0, steps: Int = 50, speed: Double = 3)
    -> [TrackPoint]
  {
    (0...steps).map { step in
      let elapsed = Double(step) * 10
      return TrackPoint(metres: metres + elapsed * speed, seconds: seconds + elapsed)
    }
  }

  private func rounded(_ figure: JSON) -> Int? {
    figure.double.map { Int($0.rounded()) }
  }

  @Test(arguments: dialects)
  func `a file is measured without its gaps and bad fixes, and comes out as it went in`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")

      // The first segment has a wild fix at its start, and another on the way.
      var firstSegment = [TrackPoint(metres: 900, seconds: -10)] + steady()
      firstSegment.insert(TrackPoint(metres: 5000, seconds: 105), at: 12)
      let run = try await site.ok("POST /v1/runs", raw: gpx(firstSegment, steady(from: 2000, at: 900)), as: ana.session)
      #expect(rounded(run["distance"]) == 3000)
      #expect(rounded(run["duration"]) == 1000)
      #expect(rounded(run["max_speed"]) == 3)
      #expect(rounded(run["ascent"]) == 30)
      #expect(rounded(run["descent"]) == 0)
      #expect(rounded(run["dropped"]) == 2)
      #expect(rounded(run["calories"]) == 249)
      #expect(rounded(run["splits.1"]) == 333)
      for method in ["GET", "DELETE"] {
        let byOtherPerson = try await site.call("\(method) /v1/runs/\(run.id)", as: ben.session)
        #expect(byOtherPerson.status == 404)
      }

      // A lighter runner uploads the exported file.
      try await site.ok("PUT /v1/runner", "{weight: 60, sex: female}", as: ben.session)
      let exported = try await site.ok("GET /v1/runs/\(run.id)/gpx", as: ana.session)
      let copy = try await site.ok("POST /v1/runs", raw: exported.body, as: ben.session)
      #expect(rounded(copy["distance"]) == 3000)
      #expect(rounded(copy["duration"]) == 1000)
      #expect(rounded(copy["dropped"]) == 0)
      #expect(rounded(copy["calories"]) == 168)
      #expect(copy["name"] == "A & B")

      // This file has a step of almost no length, to a point whose time cannot be read.
      let oddPoints = [
        #"<trkpt lat="0" lon="1"><time>2026-01-01T00:00:00Z</time></trkpt>"#,
        #"<trkpt lat="0" lon="1.01"><time>2026-01-01T00:10:00Z</time></trkpt>"#,
        #"<trkpt lat="1e-20" lon="1.01"><time>2026-01-01T00:Z</time></trkpt>"#,
        #"<trkpt lat="1e-20" lon="1.01"><time>2026-01-01T00:10:01Z</time></trkpt>"#,
        #"<trkpt lat="1e-20" lon="1.01"><time>2026-01-01T00:10:02Z</time></trkpt>"#,
      ]
      let oddFile = "<gpx><trk><trkseg>\(oddPoints.joined())</trkseg></trk></gpx>"
      let oddRun = try await site.ok("POST /v1/runs", raw: oddFile.bytes, as: ben.session)
      #expect(oddRun["splits"].array?.map(rounded) == [539])

      // A ride on a bus counts neither in its run nor in the totals.
      let ride = steady(from: 1700, at: 510, steps: 20, speed: 20)
      let wayWithRide = steady() + ride + steady(from: 5730, at: 720)
      let runWithRide = try await site.ok("POST /v1/runs", raw: gpx(wayWithRide), as: ana.session)
      let totals = try await site.ok("GET /v1/runs/totals", as: ana.session)
      #expect(rounded(runWithRide["distance"]) == 3030)
      #expect(rounded(totals["runs"]) == 2)
      #expect(rounded(totals["distance"]) == 6030)

      let otherFormat = try await site.call("POST /v1/runs", raw: "<kml/>".bytes, as: ana.session)
      #expect(otherFormat.refuses(400, "not GPX"))
    }
  }

  @Test(arguments: dialects)
  func `a live run gives splits and a best, and the contact hears of a stop and of lateness`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      func kindsHeard(by phone: Phone) -> [String] {
        site.heard(by: phone, "tocsin.kind").map(\.text)
      }
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let slowerRun = gpx(steady(steps: 40, speed: 2.6))
      try await site.ok("POST /v1/runs", raw: slowerRun, as: ana.session)
      try await site.settle()
      let runner = try await site.register(1, as: ana.session)
      let contact = try await site.register(2, as: ben.session)
      try await site.publish(4, "audience: {area: \(east(1200).circle(50))}")

      let run = try await site.ok("POST /v1/runs/live", "{contact: \(ben.email), back_within: 1200}", as: ana.session)
      let secondRun = try await site.call("POST /v1/runs/live", "{}", as: ana.session)
      #expect(secondRun.status == 409)

      // Ana runs into the alert's area, and her phone then sends two bad fixes.
      for metres: Double in [0, 400, 800, 1200] {
        try await site.locate(runner, at: east(metres))
        try await site.pass(100)
      }
      try await site.locate(runner, at: east(1500), accuracy: 41)
      try await site.locate(runner, at: Coordinate(lat: 0, lon: 0))
      #expect(Set(kindsHeard(by: runner)) == ["run_split", "notice"])
      #expect(kindsHeard(by: contact) == ["run_contact"])

      // She stands still, moves on, and pauses until she is overdue.
      try await site.pass(250)
      try await site.locate(runner, at: east(1300))
      try await site.ok("PATCH /v1/runs/\(run.id)", "{state: paused}", as: ana.session)
      try await site.settle()
      try await site.pass(600)
      let finished = try await site.ok("PATCH /v1/runs/\(run.id)", "{state: finished}", as: ana.session)
      try await site.settle()

      let heardAtFinish = kindsHeard(by: runner).dropFirst(2).sorted()
      #expect(rounded(finished["distance"]) == 1300)
      #expect(rounded(finished["dropped"]) == 2)
      #expect(kindsHeard(by: contact) == ["run_contact", "run_still", "run_moving", "run_overdue", "run_back"])
      #expect(heardAtFinish == ["run_best", "run_best", "run_finished"])
    }
  }

  @Test(.needsSamples) func `real files have their known lengths, and tell no more than they know`() async throws {
    let tracks = [
      SampleTrack(name: "gpsbabel-multi-track-partial-time", metres: 14897, isTimed: false),
      SampleTrack(name: "gpsbabel-no-elevation", metres: 4575, isTimed: true),
      SampleTrack(name: "gpsbabel-1901-times", metres: 2698, isTimed: false),
      SampleTrack(name: "garmin-tc-empty-segment", metres: 86, isTimed: true),
      SampleTrack(name: "caltopo-two-tracks", metres: 10970, isTimed: true),
      SampleTrack(name: "alltrails-route-only", metres: 3210, isTimed: false),
      SampleTrack(name: "osmand-three-segments", metres: 244, isTimed: true),
      SampleTrack(name: "nike-offset-time", metres: 1.6, isTimed: true),
    ]
    try await withSite { site in
      let runner = try await site.person("Ana")

      for track in tracks {
        let run = try await site.ok("POST /v1/runs", raw: sample("tracks/\(track.name).gpx"), as: runner.session)

        let distance = run["distance"].double ?? 0
        let error = abs(distance - track.metres)
        let tolerance = max(1, track.metres / 50)
        let hasDuration = run["duration"] != .null
        #expect(error < tolerance, "\(track.name) \(run.body.text)")
        #expect(hasDuration == track.isTimed, "\(track.name) \(run.body.text)")
      }
    }
  }

  @Test func `a contact who was warned hears when the runner deletes the run`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let contact = try await site.register(2, as: ben.session)
      try await site.register(1, as: ana.session)
      let run = try await site.ok("POST /v1/runs/live", "{contact: \(ben.email)}", as: ana.session)
      try await site.pass(400)
      try await site.ok("DELETE /v1/runs/\(run.id)", as: ana.session)
      try await site.settle()
      #expect(site.heard(by: contact, "tocsin.kind") == ["run_contact", "run_still", "run_back"])
    }
  }
}
