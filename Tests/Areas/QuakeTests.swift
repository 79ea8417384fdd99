@testable import TocsinFeeds

@Suite struct QuakeTests {
  private struct PublishedIntensity {
    let magnitude: Double
    let kilometres: Double
    let intensity: Double
  }

  private func quake(_ magnitude: Double, depth: Double) -> Quake {
    Quake(time: .epoch, epicentre: campus, magnitude: magnitude, depth: depth)
  }

  @Test func `intensity matches the published figures`() {
    let figures = [
      PublishedIntensity(magnitude: 5, kilometres: 10, intensity: 5.974),
      PublishedIntensity(magnitude: 6, kilometres: 20, intensity: 6.405),
      PublishedIntensity(magnitude: 7, kilometres: 100, intensity: 5.663),
    ]

    for figure in figures {
      let intensity = quake(figure.magnitude, depth: 0).intensity(at: figure.kilometres)
      let error = abs(intensity - figure.intensity)
      #expect(error < 0.001, "magnitude \(figure.magnitude)")
    }
  }

  @Test func `the radius of shaking matches the published figures`() throws {
    let kilometresByMagnitude: KeyValuePairs<Double, Int> = [4: 11, 6: 120, 7.5: 608]

    for (magnitude, kilometres) in kilometresByMagnitude {
      let circle = try #require(quake(magnitude, depth: 10).area(ofIntensity: 4)?.circles.first)
      let error = abs(Int(circle.radius / 1000) - kilometres)
      #expect(error <= 1, "magnitude \(magnitude)")
    }
  }

  @Test func `an intensity that an earthquake reaches nowhere has no area`() {
    #expect(quake(4, depth: 10).area(ofIntensity: 5) == nil)
  }

  @Test(arguments: dialects)
  func `one earthquake is one alert, whatever its id or its source`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let near = try await site.register(1, at: east(20_000))
      let far = try await site.register(2, at: east(150_000))
      let origin = site.clock.now - 100

      /// Ingests a USGS report of an earthquake under the campus, whose own id is the last of `ids`.
      func report(_ ids: String, magnitude: Double, at time: Instant, status: String = "reviewed") async throws -> JSON
      {
        let times = "time: \(time.milliseconds), updated: \(site.clock.now.milliseconds)"
        let properties = "{mag: \(magnitude), \(times), ids: ',\(ids),', status: \(status)}"
        let geometry = "{coordinates: [\(campus.lon), \(campus.lat), 10]}"
        let feed = try json("{features: [{id: \(ids.suffix(3)), properties: \(properties), geometry: \(geometry)}]}")
        return try await site.ingest(feed.description)
      }
      let gdacsReport = """
        <rss><channel><item><title>Orange earthquake alert (Magnitude 6.1M, Depth:12km)</title><guid>EQ1</guid>
        <gdacs:eventtype>EQ</gdacs:eventtype><gdacs:eventid>1</gdacs:eventid><gdacs:alertlevel>Orange</gdacs:alertlevel>
        <gdacs:fromdate>\(origin + 9)</gdacs:fromdate><georss:point>40.4 -3.7</georss:point></item></channel></rss>
        """

      let anHourOld = try await report("old", magnitude: 7, at: origin - 3600)
      #expect(anHourOld == ["ignore"])

      let first = try await report("us1", magnitude: 6, at: origin)
      let fromOtherSource = try await site.ingest(gdacsReport)
      #expect(first == ["send"])
      #expect(fromOtherSource == ["update"])
      #expect(site.heard(by: far).isEmpty)

      let strongerUnderNewID = try await report("us1,ci2", magnitude: 6.5, at: origin)
      #expect(strongerUnderNewID == ["update"])
      #expect(site.heard(by: near, "aps.alert.title") == ["Earthquake of magnitude 6.0"])
      #expect(site.heard(by: far).count == 1)

      let withdrawn = try await report("ci2", magnitude: 6.5, at: origin, status: "deleted")
      #expect(withdrawn == ["cancel"])

      let anotherQuake = try await report("us3", magnitude: 5, at: origin + 30)
      #expect(anotherQuake == ["send"])
    }
  }
}
