import TocsinFormats
import TocsinGeo
import TocsinSupport

/// One thing that a document holds.
struct Entry: Sendable {
  /// The message, or as much of it as an index shows.
  var bulletin: Bulletin?
  /// Where the whole message is, and what changes when that does.
  var link: (url: String, stamp: String)?
  var story: Story?
}

/// An item of plain news.
struct Story: Sendable {
  let id: String, title: String, summary: String
  let link: String?, published: Instant?
}

/// Reads whatever a feed may hold, told by its content.
enum Document {
  static let entryLimit = 20_000

  static func entries(in bytes: Bytes) throws(Problem) -> [Entry] {
    let entries: [Entry]
    switch try TextDecoder.decode(Bytes(bytes.prefix(4096))).first(where: { !$0.isBlank }).map(Unicode.Scalar.init) {
    case nil: throw .invalid("The document is empty.", code: "empty_file")
    case "{", "[":
      entries = try bulletins(in: JSON(parsing: TextDecoder.decode(bytes), lenient: true)).map { Entry(bulletin: $0) }
    case "<": entries = try self.entries(in: XMLReader.read(bytes, salvaging: ["entry", "item", "alert"]))
    default: throw unknown
    }
    guard entries.count <= entryLimit else {
      throw .tooLarge("The document has more than \(entryLimit.grouped) entries.")
    }
    return entries
  }

  private static let unknown = Problem.invalid(
    "The document is not CAP, Atom, RSS, or the JSON of the NWS, MeteoAlarm or the USGS.", code: "unknown_format")

  static func isCAP(_ element: Element) -> Bool { element.name == "alert" && !element.children.isEmpty }

  private static func entries(in parts: [Result<Element, Problem>]) throws(Problem) -> [Entry] {
    var entries: [Entry] = []
    for part in parts {
      guard case .success(let root) = part else {
        if case .failure(let problem) = part { entries.append(Entry(bulletin: Bulletin("", flaw: problem.detail))) }
        continue
      }
      let found = root.find { isCAP($0) || $0.name == "entry" || $0.name == "item" }
      guard !found.isEmpty || ["feed", "rss", "RDF", "EDXLDistribution", "alerts"].contains(root.name) else {
        throw unknown
      }
      let title = (root.all("channel").first ?? root)["title"] ?? ""
      entries += found.flatMap {
        isCAP($0) ? [Entry(bulletin: Bulletin(cap: $0))] : Syndication.entries(of: $0, feedTitle: title)
      }
    }
    return Syndication.joined(entries)
  }

  private static func bulletins(in json: JSON) throws(Problem) -> [Bulletin] {
    if let warnings = json["warnings"]?.array {
      return warnings.map {
        Bulletin(cap: Element.all(named: "alert", from: $0["alert"] ?? [:]).first ?? Element("alert"))
      }
    }
    guard let features = json["features"]?.array ?? json["properties"].map({ _ in [json] }) else { throw unknown }
    let bulletins = features.map { feature -> Bulletin? in
      let facts = feature["properties"]
      if facts?["messageType"] != nil { return Bulletin(cap: cap(fromNWS: feature)) }
      return facts?["mag"] != nil || facts?["ids"] != nil ? Bulletin(usgs: feature) : nil
    }
    guard bulletins.isEmpty || bulletins.contains(where: { $0 != nil }) else { throw unknown }
    return bulletins.map { $0 ?? Bulletin("", flaw: "It is neither an alert nor an earthquake.") }
  }

  /// The NWS's JSON is CAP under other names. Its `expires` is the message's end, and `ends` the hazard's.
  private static func cap(fromNWS feature: JSON) -> Element {
    let facts = feature["properties"] ?? [:]
    func fields(_ names: String..., as other: String? = nil) -> [Element] {
      names.flatMap { Element.all(named: other ?? $0, from: facts[$0] ?? .null) }
    }
    func pair(_ element: String, _ name: String, _ value: String) -> Element {
      Element(element, "", [Element("valueName", name), Element("value", value)])
    }
    func pairs(_ name: String, as element: String) -> [Element] {
      (facts[name]?.members ?? []).flatMap { member in
        Optional(member.value).strings.map { pair(element, member.name, $0) }
      }
    }
    func outline(_ ring: Ring) -> String { ring.points.map { "\($0.lat),\($0.lon)" }.joined(separator: " ") }
    let shapes = (feature["geometry"].flatMap { try? Area(Field($0)) }?.polygons ?? []).map { polygon in
      Element(
        "area", "",
        [Element("polygon", outline(polygon.shell))]
          + polygon.holes.map { pair("geocode", "EXCLUDE_POLYGON", outline($0)) })
    }
    let info =
      fields(
        "event", "severity", "urgency", "effective", "onset", "senderName", "headline", "description", "instruction")
      + fields("ends", "expires", as: "expires") + fields("response", as: "responseType")
      + pairs("parameters", as: "parameter")
      + pairs("eventCode", as: "eventCode") + shapes + [
        Element("area", "", fields("areaDesc") + pairs("geocode", as: "geocode"))
      ]
    let references = fields("references").map {
      Element("references", "\($0["sender"] ?? "-"),\($0["identifier"] ?? "")")
    }
    let head =
      fields("id", as: "identifier") + fields("sender", "sent", "status", "scope")
      + fields("messageType", as: "msgType")
    return Element("alert", "", head + references + [Element("info", "", info)])
  }
}
