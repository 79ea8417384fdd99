import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Reads an Atom entry or an RSS item: CAP inside it, an index of CAP, GDACS, GeoRSS, or plain news.
struct Syndication {
  private let item: Element
  private let story: Story

  static func entries(of item: Element, feedTitle: String) -> [Entry] {
    let embedded = item.find(Document.isCAP)
    guard embedded.isEmpty else { return embedded.map { Entry(bulletin: Bulletin(cap: $0)) } }
    let reader = Syndication(item)
    let bulletin = reader.gdacs ?? reader.summary ?? reader.geoRSS
    let stamp = [reader.story.published?.description, item["episodeid"], item["alertlevel"]].compactMap { $0 }.joined()
    let link = reader.capLink(isIndex: reader.hasCAPFields || feedTitle.split(separator: " ").contains("CAP"))
    return [Entry(bulletin: bulletin, link: link.map { ($0, stamp) }, story: bulletin == nil ? reader.story : nil)]
  }

  /// MeteoAlarm lists a message once for each of its areas, and Canada once for each language.
  static func joined(_ entries: [Entry]) -> [Entry] {
    var (result, places) = ([Entry](), [String: Int]())
    for entry in entries {
      guard let url = entry.link?.url, let place = places[url] else {
        if let url = entry.link?.url { places[url] = result.count }
        result.append(entry)
        continue
      }
      for band in entry.bulletin?.bands ?? [] {
        guard var bands = result[place].bulletin?.bands else { continue }
        if let index = bands.firstIndex(where: { $0.severity == band.severity }) {
          let zones = Set(bands[index].zones.prefix(1).joined()).union(band.zones.prefix(1).joined())
          bands[index].zones = zones.isEmpty ? [] : [zones.sorted { $0.code < $1.code }]
          if let area = band.area { bands[index].area = Area(uniting: [bands[index].area, area].compactMap { $0 }) }
        } else {
          bands.append(band)
        }
        result[place].bulletin?.bands = bands
      }
    }
    return result
  }

  private init(_ entry: Element) {
    var item = entry
    // Canada writes CAP's fields as categories.
    for (name, value) in entry.all("category").compactMap({ $0.attributes["term"]?.cut(at: "=") }) {
      item.children.append(Element(name, value))
    }
    let links = item.all("link").filter { $0.attributes["rel"] ?? "alternate" == "alternate" }
    let link = links.lazy.compactMap { ($0.attributes["href"] ?? $0.text).trimmed.nonEmpty }.first
    let title = Markup.plain(item["title"] ?? "", limit: Text.titleLimit)
    self.item = item
    story = Story(
      id: (item["guid"] ?? item["id"] ?? link ?? title).cut(to: 500), title: title,
      summary: Markup.plain(item["description"] ?? item["summary"] ?? item["content"] ?? "", limit: 2000), link: link,
      published: ["updated", "pubDate", "published", "date"].lazy.compactMap(item.time).first)
  }

  private var hasCAPFields: Bool { item["severity"] != nil || item["event"] != nil }

  private func capLink(isIndex: Bool) -> String? {
    let typed = (item.all("link") + item.all("enclosure")).first { link in
      ["cap+xml", "common-alerting-protocol"].contains { link.attributes["type"]?.contains($0) == true }
    }
    if let url = typed?.attributes["href"] ?? typed?.attributes["url"] ?? item["cap"] { return url }
    guard let link = story.link?.lowercased(), item["eventtype"] == nil else { return nil }
    let looksLikeCAP =
      link.hasSuffix(".xml") || link.split { !$0.isLetter }.dropFirst().contains { $0 == "cap" || $0 == "capid" }
    return isIndex || looksLikeCAP ? story.link : nil
  }

  private func bulletin(head: [Element] = [], info: [Element]) -> Bulletin {
    let text = [
      Element("headline", story.title), Element("description", story.summary), Element("web", story.link ?? ""),
    ]
    let sent = story.published.map { [Element("sent", $0.description)] } ?? []
    let author = item.all("author").first?["name"].map { [Element("senderName", $0)] } ?? []
    return Bulletin(
      cap: Element(
        "alert", "", head + [Element("identifier", story.id), Element("info", "", info + text + author)] + sent))
  }

  private var summary: Bulletin? {
    guard hasCAPFields else { return nil }
    let area = Element("area", "", item.children.filter { ["areaDesc", "geocode"].contains($0.name) } + shapes)
    let type = Element("msgType", item["msgType"] ?? item["message_type"] ?? "")
    let head = item.children.filter {
      ["identifier", "sender", "sent", "status", "scope", "references"].contains($0.name)
    }
    var bulletin = bulletin(head: head + [type], info: item.children.filter { $0.name != "description" } + [area])
    if isMeteoAlarmGreen { bulletin.isEnd = true }
    return bulletin
  }

  /// MeteoAlarm starts a title with its colour, and green means that all is well. A "Green River" in flood does not.
  private var isMeteoAlarmGreen: Bool {
    let title = story.title.lowercased()
    return title.hasPrefix("green ") && title.contains(" warning issued for ")
      && !["severe", "extreme"].contains(item.word("severity"))
  }

  /// GDACS's box is far too large to alert, so only an earthquake is placed without the CAP file.
  private var gdacs: Bulletin? {
    guard let type = item["eventtype"], item["eventid"] != nil else { return nil }
    let names = [
      "EQ": "Earthquake", "TC": "Tropical Cyclone", "FL": "Flood", "DR": "Drought", "VO": "Volcano", "WF": "Wildfire",
      "TS": "Tsunami",
    ]
    let parameters = ["eventtype", "eventid", "alertlevel", "fromdate"].map {
      Element("parameter", "", [Element("valueName", $0), Element("value", item[$0] ?? "")])
    }
    let epicentre =
      type == "EQ" ? point.map { [Element("area", "", [Element("circle", "\($0.lat),\($0.lon) 0")])] } : nil
    var bulletin = bulletin(
      info: [Element("event", names[type] ?? type), Element("senderName", "GDACS")] + parameters + (epicentre ?? []))
    if item.word("iscurrent") == "false" { bulletin.flaw = "It is no longer current." }
    return bulletin
  }

  /// An item with an area, or an earthquake. A mere point is news.
  private var geoRSS: Bulletin? {
    guard shapes.isEmpty else { return bulletin(info: [Element("event", story.title), Element("area", "", shapes)]) }
    let text = "\(story.title) \(story.summary)"
    guard ["quake", "terremoto", "sismo", "séisme", "erdbeben"].contains(where: text.lowercased().contains) else {
      return nil
    }
    let written = text.firstMatch(of: /(\d\d?)\/(\d\d?)\/(\d{4}) (\d\d?):(\d\d):(\d\d)/).flatMap { match in
      let parts = [match.1, match.2, match.3, match.4, match.5, match.6].map { Int($0) ?? 0 }
      return Instant(year: parts[2], month: parts[1], day: parts[0], hour: parts[3], minute: parts[4], second: parts[5])
    }
    guard let quake = Quake(described: text, time: story.published ?? written, epicentre: point) else { return nil }
    var bulletin = Bulletin(story.id, name: "item:\(story.id)")
    (bulletin.source, bulletin.sent, bulletin.quake) = (
      story.link?.split(separator: "/").dropFirst().first.map(String.init) ?? "", quake.time, quake
    )
    bulletin.bands = [quake.band(place: story.summary)]
    return bulletin
  }

  private func texts(_ name: String) -> [String] { item.find { $0.name == name && !$0.text.isEmpty }.map(\.text) }

  private var point: Coordinate? {
    let pair = texts("lat").prefix(1) + texts("long").prefix(1)
    return positions(in: (texts("point") + texts("pos")).first ?? pair.joined(separator: " ")).first
  }

  /// As CAP writes them. GeoRSS gives a radius in metres, and CAP in kilometres.
  private var shapes: [Element] {
    let boxes = texts("box").map(positions).filter { $0.count == 2 }.map { box in
      let middle = box[0].lon + (box[1].lon - box[0].lon + (box[1].lon < box[0].lon ? 360 : 0)) / 2
      let lons = [box[0].lon, middle, box[1].lon]
      return (lons.map { "\(box[0].lat),\($0)" } + lons.reversed().map { "\(box[1].lat),\($0)" }).joined(separator: " ")
    }
    let outlines = item.find { $0.name == "exterior" }.flatMap { $0.find { $0.name == "posList" } }.map(\.text)
    var circles = item.all("circle").filter { $0.prefix == "cap" }.map(\.text)
    if let point, let radius = item["radius"].flatMap({ Double($0) }) {
      circles.append("\(point.lat),\(point.lon) \(radius / 1000)")
    }
    return (texts("polygon") + boxes + outlines).map { Element("polygon", $0) } + circles.map { Element("circle", $0) }
  }
}
