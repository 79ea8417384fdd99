/// The places that a caretaker names for a patient, and the report of the time spent at them.
@Suite struct BookmarkTests {
  @Test(arguments: dialects)
  func `a report ranks places, frequent spots and alerts`(dialect: Dialect) async throws {
    let home = east(0)
    let bakery = east(500)
    let unnamedSpot = east(900)
    let placesByHour: KeyValuePairs<Double, Coordinate> = [
      -2: home, 8: home, 9: bakery, 10: unnamedSpot, 11: home, 12: unnamedSpot, 13: home, 14: unnamedSpot, 15: home,
      16: unnamedSpot, 17: home, 25: home,
    ]
    try await withSite(dialect) { site in
      let family = try await Family(site, "time_zone: America/Lima")
      try await family.call("POST", "bookmarks", "{name: Bakery, \(bakery.fields)}")
      try await family.call("POST", "bookmarks", "{name: Home, \(home.fields)}")
      let lima = try #require(NamedTimeZone(named: "America/Lima"))
      let yesterday = lima.local(site.clock.now).day + -1
      let fixes = placesByHour.map { hour, place in
        let time = lima.start(of: yesterday) + hour * CareTime.hour
        return "{\(place.fields), time: '\(time)'}"
      }
      // The last fix is from one o'clock today, which must not be in the future.
      site.clock.jump(by: CareTime.hour)
      try await family.report("[\(fixes.joined(separator: ","))]")

      let daily = try await family.call("GET", "report?date=\(yesterday)")
      let monthly = try await family.call("GET", "report?period=month")

      let secondsAtEach: [Int] = [19 * 3600, 3600]
      #expect(daily["bookmarks.*.name"] == ["Home", "Bakery"])
      #expect(daily["bookmarks.*.seconds"] == secondsAtEach.json)
      #expect(daily["spots.*.visits"] == [4])
      #expect(daily["alerts"] == [])
      #expect(monthly["alerts.*.count"] == [4, 1])
    }
  }

  @Test func `addresses resolve both ways, an unknown one is refused, and home has a way there`() async throws {
    let geocoder = try await Website()
    geocoder.serve("/search", #"[{"lat": "40.3325", "lon": "-3.766", "display_name": "Campus"}]"#)
    geocoder.serve("/reverse", #"{"display_name": "Market Square"}"#)
    try await withSite(.sqlite, "{geocoder_url: '\(geocoder.url)'}") { site in
      let family = try await Family(site)

      let market = try await family.call("POST", "bookmarks", "{name: Market, \(east(900).fields)}")
      #expect(market["address"] == "Market Square")

      try await family.call("POST", "bookmarks", "{name: Flat, address: Main Street 1, home: true}")
      let zone = try await family.call(
        "POST", "safe-zones", "{name: Street, area: {address: Main Street 1, radius: 300}}")
      #expect(zone["area.lat"].double == campus.lat)

      try await family.walk(250)
      let home = try await family.call("GET", "bookmarks")["items.0"]
      #expect(home.at("home") == true)
      #expect(home.at("distance").int == 250)
      #expect(home.at("bearing").int == 270)
      #expect(home.at("directions_url").text.hasSuffix("walking&destination=40.3325,-3.766"))

      geocoder.serve("/search", "[]")
      let unknown = try await site.call(
        "POST /v1/people/\(family.patient)/bookmarks", "{name: X, address: Nowhere}", as: family.caretaker.session)
      #expect(unknown.refuses(400, "not found"))
    }
  }
}
