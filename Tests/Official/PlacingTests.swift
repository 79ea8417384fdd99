/// Where a warning goes that names its place by a code or a point.
@Suite struct PlacingTests {
  private func recipients(at site: Site, info: String = "", area: String) async throws -> JSON? {
    try await site.verdict(on: site.cap("1", info: info, area: area))["recipients"]
  }

  @Test(arguments: dialects)
  func `a part of a county takes the county, and a state all its counties`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await site.register(1, at: campus)
      try await site.register(2, at: CAP.farSpot)
      try await site.putZone("SAME/040109", around: campus)
      try await site.putZone("SAME/040027", around: CAP.farSpot)
      try await site.putZone("SAME/940109", around: Coordinate(lat: 10, lon: 10))

      for (code, count) in ["140109": 1, "940109": 0, "040000": 2, "000000": 2, "041000": 0] {
        #expect(try await recipients(at: site, area: CAP.pair("geocode", "SAME", code)) == count.json, "\(code)")
      }
    }
  }

  @Test func `only a fire weather warning takes the fire zone, and without one the forecast zone`() async throws {
    let fire = CAP.vtec("O.NEW.KXXX.FW.W")
    let zone = CAP.pair("geocode", "UGC", "OKZ001")
    try await withSite { site in
      try await site.register(1, at: campus)
      try await site.putZone("UGC/OKZ001", around: campus)
      #expect(try await recipients(at: site, info: fire, area: zone) == 1)

      try await site.putZone("UGC-FIRE/OKZ001", around: CAP.farSpot)

      #expect(try await recipients(at: site, info: fire, area: zone) == 0)
      #expect(try await recipients(at: site, area: zone) == 1)
    }
  }

  @Test func `a fire's point is a circle, and a tsunami's is not`() async throws {
    let point = "<circle>\(campus.lat + 0.04),\(campus.lon) 0</circle>" + CAP.pair("geocode", "ISO3166-2", "ES-MD")
    let settings = "{feeds: [{name: close, url: 'http://127.0.0.1:1/', point_radius: 1000}]}"
    try await withSite(.sqlite, settings) { site in
      try await site.register(1, at: campus)
      try await site.register(2, at: CAP.farSpot)
      try await site.register(3, at: CAP.farSpot)
      try await site.putZone("ISO3166-2/ES-MD", around: CAP.farSpot)
      let close = try await site.ok("POST /v1/ingest?dry_run=true&feed=close", raw: site.cap("1", area: point).bytes)

      #expect(try await recipients(at: site, area: point) == 1)
      #expect(close["items.0.recipients"] == 0)
      #expect(try await recipients(at: site, info: "<event>Tsunami Warning</event>", area: point) == 2)
    }
  }
}
