@testable import TocsinFeeds

@Suite struct FeedFormatTests {
  @Test func `GeoRSS shapes and dates are read in their usual forms`() throws {
    let shapesAroundCampus = [
      "<georss:box>40 -4 41 -3</georss:box>",
      "<georss:polygon>40 -4 41 -4 41 -3 40 -3</georss:polygon>",
      "<georss:point>40.33 -3.76</georss:point><georss:radius>900</georss:radius>",
    ]
    let spellingsOfOneTime = ["Fri, 1 Jan 2027 04:00 EST", "01 Jan 27 10:00:00 +0100", "2027-01-01T10:00:00+0100"]

    for (shape, date) in zip(shapesAroundCampus, spellingsOfOneTime) {
      let feed = "<rss><item><title>Smoke</title><pubDate>\(date)</pubDate>\(shape)</item></rss>"

      let bulletin = try Document.entries(in: feed.bytes).first?.bulletin

      #expect(bulletin?.sent?.description == "2027-01-01T09:00:00Z")
      let area = try #require(bulletin?.hazards.first?.area)
      #expect(area.contains(campus))
      #expect(!area.contains(east(90_000)))
    }
  }

  @Test func `XML is read in the encoding that it declares`() throws {
    let opening = "<?xml version='1.0' encoding='windows-1251'?><a>".bytes
    let word: Bytes = [0xC2, 0xE5, 0xF2, 0xE5, 0xF0]

    let element = try XMLReader.read(opening + word + "</a>".bytes)

    #expect(element.text == "Ветер")
  }
}
