@testable import TocsinFeeds

/// Real messages and feeds from warning services around the world.
@Suite(.needsSamples) struct SampleTests {
  /// Each file, a time at which it was current, and how many items have each action and priority.
  private static let yields = """
    cap/australia-bom-geocode-prefixed.xml 2019-01-16T03:20:00Z 1 unplaced 2
    cap/australia-rfs-circle-prefixed.xml 2011-10-05T13:10:00Z 1 send 2
    cap/australia-rfs-edxl-wrapper.xml 2014-05-08T10:35:00Z 1 send 2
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

  private func entries(_ name: String) throws -> [Entry] {
    try Document.entries(in: sample(name))
  }

  private func firstEntry(_ name: String) throws -> Entry {
    try #require(entries(name).first)
  }

  /// Counts the items of a dry run by action and priority, such as `1 ignore, 2 send 4`.
  private func summary(of items: [JSON]) -> String {
    var counts: [String: Int] = [:]
    for item in items {
      let action = item.at("action").text
      let kind = action == "ignore" ? action : "\(action) \(item.at("priority"))"
      counts[kind, default: 0] += 1
    }
    let sorted = counts.sorted { $0.key < $1.key }
    return sorted.map { "\($0.value) \($0.key)" }.joined(separator: ", ")
  }

  @Test func `each kind of feed yields what it should`() async throws {
    try await withSite { site in
      for file in try files(under: samples + "/areas/zones") {
        let zone = file.dropLast(".geojson".count)
        try await site.ok("PUT /v1/zones/\(zone)", raw: sample("areas/zones/" + file))
      }

      for line in Self.yields.split(separator: "\n") {
        let columns = line.split(separator: " ", maxSplits: 2).map(String.init)
        let file = columns[0]
        let time = columns[1]
        let expected = columns[2]
        let report = try await site.ok("POST /v1/ingest?dry_run=true&at=\(time)", raw: sample(file))
        #expect(summary(of: report.items) == expected, "\(file)")
      }

      let storedEvents = try site.count("SELECT COUNT(*) FROM events")
      #expect(storedEvents == 0)
    }
  }

  @Test func `an index gives each link once`() throws {
    let nwsLinks = try entries("feeds/nws-atom-index.xml").compactMap(\.link)
    #expect(nwsLinks.count == 163)

    let leadsToCAP = try entries("feeds/rss-cap-index-new-york.xml").map { $0.link?.url.contains("GetCapAlert") }
    #expect(leadsToCAP == [true, true])

    let gdacsLink = try #require(firstEntry("feeds/gdacs-rss.xml").link)
    #expect(gdacsLink.url.hasSuffix("cap_1000643.xml"))
  }

  @Test func `a feed that declares the wrong encoding keeps its accents`() throws {
    let bulletin = try #require(firstEntry("feeds/naad-atom-wrong-encoding.xml").bulletin)

    #expect(bulletin.isEnd)
    #expect(bulletin.hazards.first?.content.main.title == "bulletin météorologique spécial annulé")
  }

  @Test func `news gives clean stories`() throws {
    let news = try entries("feeds/news-rss-latin1.xml") + entries("feeds/news-rss-earthquakes.xml")

    for entry in news {
      let story = try #require(entry.story)
      #expect(entry.link == nil)
      #expect(story.published != nil)
      #expect(!story.summary.contains("<"))
    }
    let firstTitle = try #require(news.first?.story?.title)
    #expect(firstTitle.hasPrefix("Revolução"))
  }

  @Test func `earthquakes are read from figures and from prose`() throws {
    let spain = try #require(firstEntry("feeds/georss-ign-spain.xml").bulletin?.quake)
    #expect(spain.magnitude == 3.1)
    #expect(spain.epicentre.lat == 27.62)
    #expect(spain.time.description == "2019-03-18T19:34:55Z")

    let fiji = try #require(firstEntry("cap/gdacs-quake-lon-beyond-180.xml").bulletin?.quake)
    let longitudeError = abs(fiji.epicentre.lon + 179.46)
    #expect(fiji.magnitude == 5)
    #expect(fiji.depth == 596.851)
    #expect(longitudeError < 0.05)

    let wholeDay = try entries("feeds/usgs-all-day-2014.geojson")
    let quakes = wholeDay.compactMap { $0.bulletin?.quake }
    #expect(wholeDay.count == 198)
    #expect(quakes.count == 194)
  }

  @Test(arguments: [
    "germany-nina-cancel", "ipaws-cancel-no-info-signed", "meteoalarm-france-allclear", "ntwc-tsunami-cancel-as-update",
  ])
  func `an end is known in each of its forms`(name: String) throws {
    let bulletin = try #require(firstEntry("cap/\(name).xml").bulletin)

    #expect(bulletin.isEnd)
    #expect(!bulletin.references.isEmpty)
  }

  @Test func `every polygon of a message is read`() throws {
    let area = try #require(firstEntry("cap/nws-hurricane-update.xml").bulletin?.hazards.first?.area)

    #expect(area.polygons.count == 2)
  }

  @Test func `the order of an alert's elements makes no difference`() throws {
    var random = SeededRandom(seed: 4)
    func shuffled(_ element: Element) -> Element {
      Element(element.name, element.text, element.children.map(shuffled).shuffled(using: &random))
    }
    let alert = try XMLReader.read(sample("cap/oasis-1.2-thunderstorm.xml"))
    let expected = Bulletin(cap: alert).stored

    for _ in 0..<10 {
      let reordered = Bulletin(cap: shuffled(alert)).stored
      #expect(reordered == expected)
    }
  }

  @Test func `a damaged sample is read or refused, and never traps`() throws {
    // Larger files take too long to read many times over.
    let sizeLimit = 10_000
    let copiesOfEachFile = 15
    let damagedBytesInEachCopy = 4
    let troublesomeBytes = "9-e, .&".bytes
    let names = try files(under: samples).filter { $0.hasPrefix("cap/") || $0.hasPrefix("feeds/") }
    var random = SeededRandom(seed: 6)
    var readableCopies = 0

    for original in try names.map(sample) where original.count < sizeLimit {
      for _ in 0..<copiesOfEachFile {
        var copy = original
        for _ in 0..<damagedBytesInEachCopy {
          let index = Int.random(in: copy.indices, using: &random)
          copy[index] = troublesomeBytes.randomElement(using: &random) ?? 0
        }
        if (try? Document.entries(in: copy)) != nil {
          readableCopies += 1
        }
      }
    }

    #expect(readableCopies > 20)
  }
}
