@testable import Disasters

@Suite(.needsSamples) struct SampleTests {
  /// Each file, a time at which it was current, and how many items have each action and priority.
  private static let yields = """
    cap/australia-bom-geocode-prefixed.xml 2019-01-16T03:20:00Z 1 unplaced 2
    cap/australia-rfs-circle-prefixed.xml 2011-10-05T13:10:00Z 1 send 2
    cap/australia-rfs-edxl-wrapper.xml 2014-05-08T10:35:00Z 1 unplaced 2
    cap/canada-naad-signed.xml 2019-07-12T18:00:00Z 1 send 2
    cap/dwd-degenerate-polygon.xml 2022-08-26T20:05:00Z 1 unplaced 3
    cap/gdacs-cyclone-antimeridian.xml 2025-02-24T23:05:00Z 1 send 2
    cap/gdacs-fire-self-intersecting.xml 2025-02-28T23:05:00Z 1 send 2
    cap/germany-nina-cancel.xml 2025-03-13T09:55:00Z 1 ignore
    cap/ipaws-test-marked-actual.xml 2019-01-04T18:35:00Z 1 ignore
    cap/macao-tabs-3-languages.xml 2025-04-12T21:55:00Z 1 ignore
    cap/meteoalarm-france-geocode.xml 2022-08-10T14:15:00Z 1 send 3
    cap/meteoalarm-israel-empty-polygons.xml 2025-03-06T13:00:00Z 1 send 4
    cap/ntwc-tsunami-warning-update.xml 2011-09-02T11:40:00Z 1 unplaced 5
    cap/nws-1.1-empty-enums.xml 2011-07-10T03:55:00Z 1 send 2
    cap/usgs-1.1-earthquake.xml 2010-08-30T23:40:00Z 1 send 3
    cap/usgs-1.1-earthquake.xml 2010-08-31T00:30:00Z 1 ignore
    feeds/atom-embedded-cap.xml 2012-08-30T10:10:00Z 1 unplaced 4
    feeds/gdacs-rss.xml 2019-12-29T13:00:00Z 11 ignore, 4 unplaced 2, 1 unplaced 4
    feeds/meteoalarm-atom-france.xml 2022-12-07T15:05:00Z 1 ignore, 1 send 3
    feeds/meteoalarm-json-germany.json 2026-04-20T07:00:00Z 2 ignore, 1 unplaced 2, 1 unplaced 3
    feeds/nws-active-152-templated-dates.json 2024-01-08T15:00:00Z 148 ignore, 2 unplaced 3, 2 unplaced 4
    feeds/nws-active-arizona.json 2024-07-20T12:00:00-07:00 1 ignore, 1 send 4
    feeds/rss-cap-index-bom.xml 2026-01-01T06:00:00Z 1 unplaced 3
    feeds/usgs-significant-month-2022.geojson 2022-03-31T20:00:00Z 11 ignore, 1 send 5
    """

  @Test func `each kind of feed yields what it should`() async throws {
    try await withSite { site in
      for file in try files(under: samples + "/areas/zones") {
        try await site.ok("PUT /v1/zones/\(file.dropLast(8))", raw: sample("areas/zones/" + file))
      }
      for line in Self.yields.split(separator: "\n") {
        let words = line.split(separator: " ", maxSplits: 2)
        let items = try await site.ok("POST /v1/ingest?dry_run=true&at=\(words[1])", raw: sample(String(words[0])))
          .items
        let kinds = items.map {
          $0.at("action") == "ignore" ? "ignore" : "\($0.at("action").text) \($0.at("priority"))"
        }
        #expect(
          Set(kinds).sorted().map { kind in "\(kinds.count { $0 == kind }) \(kind)" }.joined(separator: ", ")
            == words[2], "\(words[0])")
      }
      #expect(try site.count("SELECT COUNT(*) FROM events") == 0)
    }
  }

  private func entries(_ name: String) throws -> [Entry] { try Document.entries(in: sample(name)) }

  @Test func `an index gives each link once, and news gives clean stories`() throws {
    #expect(try entries("feeds/nws-atom-index.xml").compactMap(\.link).count == 163)
    #expect(
      try entries("feeds/rss-cap-index-new-york.xml").map { $0.link?.url.contains("GetCapAlert") } == [true, true])
    #expect(try entries("feeds/gdacs-rss.xml")[0].link?.url.hasSuffix("cap_1000643.xml") == true)
    let canada = try entries("feeds/naad-atom-wrong-encoding.xml")[0].bulletin
    #expect(canada?.isEnd == true && canada?.bands[0].content.main.title == "bulletin météorologique spécial annulé")
    let news = try entries("feeds/news-rss-latin1.xml") + entries("feeds/news-rss-earthquakes.xml")
    #expect(
      news.allSatisfy { $0.link == nil && $0.story?.published != nil && $0.story?.summary.contains("<") == false })
    #expect(news[0].story?.title.hasPrefix("Revolução") == true)
  }

  @Test func `earthquakes are read from figures and from prose`() throws {
    let spain = try #require(entries("feeds/georss-ign-spain.xml")[0].bulletin?.quake)
    #expect(spain.magnitude == 3.1 && spain.epicentre.lat == 27.62 && spain.time.description == "2019-03-18T19:34:55Z")
    let fiji = try #require(entries("cap/gdacs-quake-lon-beyond-180.xml")[0].bulletin?.quake)
    #expect(fiji.magnitude == 5 && fiji.depth == 596.851 && abs(fiji.epicentre.lon + 179.46) < 0.05)
    let day = try entries("feeds/usgs-all-day-2014.geojson")
    #expect(day.count == 198 && day.count { $0.bulletin?.quake != nil } == 194)
  }

  @Test func `an end is known in each of its forms, and every polygon is read`() throws {
    for name in [
      "germany-nina-cancel", "ipaws-cancel-no-info-signed", "meteoalarm-france-allclear",
      "ntwc-tsunami-cancel-as-update",
    ] {
      let bulletin = try entries("cap/\(name).xml")[0].bulletin
      #expect(bulletin?.isEnd == true && bulletin?.references.isEmpty == false, "\(name)")
    }
    #expect(try entries("cap/nws-hurricane-update.xml")[0].bulletin?.bands[0].area?.polygons.count == 2)
  }

  @Test func `the order of an alert's elements makes no difference`() throws {
    var random = SeededRandom(seed: 4)
    let alert = try XMLReader.read(sample("cap/oasis-1.2-thunderstorm.xml"))
    func shuffled(_ element: Element) -> Element {
      Element(element.name, element.text, element.children.map(shuffled).shuffled(using: &random))
    }
    for _ in 0..<10 { #expect(Bulletin(cap: shuffled(alert)).stored == Bulletin(cap: alert).stored) }
  }

  @Test func `a damaged sample is read or refused, and never traps`() throws {
    var (random, read) = (SeededRandom(seed: 6), 0)
    for name in try files(under: samples).filter({ $0.hasPrefix("cap/") || $0.hasPrefix("feeds/") }) {
      let original = try sample(name)
      for _ in 0..<(original.count < 10_000 ? 15 : 0) {
        var bytes = original
        for _ in 0..<4 {
          bytes[.random(in: bytes.indices, using: &random)] = "9-e, .&".bytes.randomElement(using: &random) ?? 0
        }
        read += (try? Document.entries(in: bytes)) == nil ? 0 : 1
      }
    }
    #expect(read > 20)
  }
}

@Suite struct QuakeTests {
  @Test func `intensity and radius match the published figures`() {
    func quake(_ magnitude: Double, depth: Double) -> Quake {
      Quake(time: .epoch, epicentre: campus, magnitude: magnitude, depth: depth)
    }
    for (magnitude, distance, intensity) in [(5.0, 10.0, 5.974), (6, 20, 6.405), (7, 100, 5.663)] {
      #expect(abs(quake(magnitude, depth: 0).intensity(at: distance) - intensity) < 0.001)
    }
    let radii = [4.0, 6, 7.5].map { quake($0, depth: 10).area(ofIntensity: 4).map { Int($0.circles[0].radius / 1000) } }
    #expect(
      zip(radii, [11, 120, 608]).allSatisfy { abs(($0 ?? 0) - $1) <= 1 }
        && quake(4, depth: 10).area(ofIntensity: 5) == nil)
  }

  @Test func `GeoRSS shapes and dates are read in their usual forms`() throws {
    let shapes = [
      "<georss:box>40 -4 41 -3</georss:box>", "<georss:polygon>40 -4 41 -4 41 -3 40 -3</georss:polygon>",
      "<georss:point>40.33 -3.76</georss:point><georss:radius>900</georss:radius>",
    ]
    for (shape, date) in zip(
      shapes, ["Fri, 1 Jan 2027 04:00 EST", "01 Jan 27 10:00:00 +0100", "2027-01-01T10:00:00+0100"])
    {
      let feed = "<rss><item><title>Smoke</title><pubDate>\(date)</pubDate>\(shape)</item></rss>"
      let bulletin = try Document.entries(in: feed.bytes)[0].bulletin
      #expect(bulletin?.sent?.description == "2027-01-01T09:00:00Z")
      #expect([campus, east(90_000)].map { bulletin?.bands[0].area?.contains($0) } == [true, false])
    }
  }

  @Test func `XML is read in the encoding that it declares`() throws {
    let bytes =
      "<?xml version='1.0' encoding='windows-1251'?><a>".bytes + [0xC2, 0xE5, 0xF2, 0xE5, 0xF0] + "</a>".bytes
    #expect(try XMLReader.read(bytes).text == "Ветер")
  }
}
