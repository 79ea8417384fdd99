import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

/// Reads an Atom entry or an RSS item: CAP inside it, an index of CAP, GDACS, GeoRSS, or plain news.
struct Syndication {
  /// Bytes.
  private static let summaryLimit = 2000
  private static let capTypes = ["cap+xml", "common-alerting-protocol"]
  /// The fields of CAP's `alert` that an index may repeat.
  private static let capHeadFields = ["identifier", "sender", "sent", "status", "scope", "references", "incidents"]
  private static let quakeWords = ["quake", "terremoto", "sismo", "séisme", "erdbeben"]
  private static let gdacsEvents = [
    "EQ": "Earthquake", "TC": "Tropical Cyclone", "FL": "Flood", "DR": "Drought", "VO": "Volcano", "WF": "Wildfire",
    "TS": "Tsunami",
  ]

  private let item: Element
  private let story: Story

  static func entries(of item: Element, feedTitle: String) -> [Entry] {
    let embedded = item.find(\.isCAP)
    guard embedded.isEmpty else { return embedded.map { Entry(bulletin: Bulletin(cap: $0)) } }

    let reader = Syndication(item)
    var entry = Entry(bulletin: reader.gdacs ?? reader.capSummary ?? reader.geoRSS)
    if entry.bulletin == nil { entry.story = reader.story }
    let isIndex = reader.hasCAPFields || feedTitle.split(separator: " ").contains("CAP")
    if let url = reader.capLink(isIndex: isIndex) {
      let stamps = [reader.story.published?.description, item["episodeid"], item["alertlevel"]]
      entry.link = Entry.Link(url: url, stamp: stamps.compactMap { $0 }.joined())
    }
    return [entry]
  }

  private init(_ entry: Element) {
    var item = entry
    // Canada writes CAP's fields as categories.
    for (name, value) in entry.all("category").compactMap({ $0.attributes["term"]?.cut(at: "=") }) {
      item.children.append(Element(name, value))
    }
    self.item = item
    story = Self.story(in: item)
  }

  private static func story(in item: Element) -> Story {
    func firstText(of names: String...) -> String? { names.lazy.compactMap { item[$0] }.first }
    let links = item.all("link").filter { ($0.attributes["rel"] ?? "alternate") == "alternate" }
    let link = links.lazy.compactMap { ($0.attributes["href"] ?? $0.text).trimmed.nonEmpty }.first
    let title = Markup.plain(item["title"] ?? "", limit: Text.titleLimit)
    let id = firstText(of: "guid", "id") ?? link ?? title
    let summary = Markup.plain(firstText(of: "description", "summary", "content") ?? "", limit: summaryLimit)
    let published = ["updated", "pubDate", "published", "date"].lazy.compactMap(item.time).first
    return Story(id: id.cut(to: Bulletin.nameLimit), title: title, summary: summary, link: link, published: published)
  }

  private var hasCAPFields: Bool { item["severity"] != nil || item["event"] != nil }

  private var places: GeoRSS { GeoRSS(item: item) }

  /// The link to the whole CAP message, if the item has one.
  private func capLink(isIndex: Bool) -> String? {
    let typed = (item.all("link") + item.all("enclosure")).first { link in
      Self.capTypes.contains { link.attributes["type"]?.contains($0) == true }
    }
    if let url = typed?.attributes["href"] ?? typed?.attributes["url"] ?? item["cap"] { return url }
    guard let link = story.link?.lowercased(), item["eventtype"] == nil else { return nil }
    let wordsAfterScheme = link.split { !$0.isLetter }.dropFirst()
    let looksLikeCAP = link.hasSuffix(".xml") || wordsAfterScheme.contains { $0 == "cap" || $0 == "capid" }
    return isIndex || looksLikeCAP ? story.link : nil
  }

  /// Reads the item as a CAP message with these fields. The story's own fill in for those that are missing.
  private func bulletin(head: [Element] = [], info: [Element]) -> Bulletin {
    var info = info
    info += [Element("headline", story.title), Element("description", story.summary), Element("web", story.link ?? "")]
    if let author = item.all("author").first?["name"] { info.append(Element("senderName", author)) }
    var fields = head + [Element("identifier", story.id), Element("info", "", info)]
    if let published = story.published { fields.append(Element("sent", published.description)) }
    return Bulletin(cap: Element("alert", "", fields))
  }

  // MARK: An index of CAP

  private var capSummary: Bulletin? {
    guard hasCAPFields else { return nil }
    let names = item.children.filter { $0.name == "areaDesc" || $0.name == "geocode" }
    let area = Element("area", "", names + places.shapes)
    let type = Element("msgType", item["msgType"] ?? item["message_type"] ?? "")
    let head = item.children.filter { Self.capHeadFields.contains($0.name) }
    let info = item.children.filter { $0.name != "description" }
    return bulletin(head: head + [type], info: info + [area])
  }

  // MARK: GDACS

  /// GDACS's box is far too large to alert, so only an earthquake is placed without the CAP file.
  private var gdacs: Bulletin? {
    guard let type = item["eventtype"], item["eventid"] != nil else { return nil }
    var info = [Element("event", Self.gdacsEvents[type] ?? type), Element("senderName", "GDACS")]
    for name in ["eventtype", "eventid", "alertlevel", "fromdate"] {
      info.append(Element(pair: "parameter", name: name, value: item[name] ?? ""))
    }
    if type == "EQ", let epicentre = places.point {
      info.append(Element("area", "", [Element("circle", "\(epicentre.lat),\(epicentre.lon) 0")]))
    }
    var bulletin = bulletin(info: info)
    if item.word("iscurrent") == "false" { bulletin.flaw = "It is no longer current." }
    return bulletin
  }

  // MARK: GeoRSS

  /// An item with an area, or an earthquake. A mere point is news.
  private var geoRSS: Bulletin? {
    let shapes = places.shapes
    guard !shapes.isEmpty else { return earthquake }
    return bulletin(info: [Element("event", story.title), Element("area", "", shapes)])
  }

  private var earthquake: Bulletin? {
    let text = "\(story.title) \(story.summary)"
    guard Self.quakeWords.contains(where: text.lowercased().contains) else { return nil }
    // An entry's `updated` moves with each revision, so every other time is nearer to the earthquake's own.
    let firstPublished = ["date", "published", "pubDate"].compactMap(item.time).min()
    let time = Self.universalTimeWritten(in: text) ?? firstPublished ?? story.published ?? Self.timeWritten(in: text)
    guard let quake = Quake(described: text, time: time, epicentre: places.point) else { return nil }
    let host = story.link?.split(separator: "/").dropFirst().first
    var bulletin = Bulletin(story.id, name: "item:\(story.id)")
    bulletin.source = String(host ?? "")
    bulletin.sent = quake.time
    bulletin.quake = quake
    bulletin.hazards = [quake.hazard(place: story.summary)]
    return bulletin
  }

  /// Finds a time such as "2024-01-31 23:59:00 UTC".
  private static func universalTimeWritten(in text: String) -> Instant? {
    let match = text.firstMatch(of: /(?<day>\d{4}-\d\d-\d\d)[ T](?<time>\d\d:\d\d:\d\d)(?:\.\d+)? ?\(?(?:UTC|Z)/)
    return match.flatMap { Instant(lenient: "\($0.day)T\($0.time)Z") }
  }

  /// Finds a time in UTC that is written with the day first, such as "31/01/2024 23:59:00".
  private static func timeWritten(in text: String) -> Instant? {
    let pattern = /(?<day>\d\d?)\/(?<month>\d\d?)\/(?<year>\d{4}) (?<hour>\d\d?):(?<minute>\d\d):(?<second>\d\d)/
    guard let match = text.firstMatch(of: pattern) else { return nil }
    func number(_ digits: Substring) -> Int { Int(digits) ?? 0 }
    return Instant(
      year: number(match.year), month: number(match.month), day: number(match.day), hour: number(match.hour),
      minute: number(match.minute), second: number(match.second))
  }
}
