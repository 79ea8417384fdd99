import TocsinFormats
import TocsinSupport

/// Reads whatever a feed may hold, told by its content.
package enum Document {
  static let entryLimit = 20_000
  /// Bytes in which the first character is looked for.
  private static let openingLength = 4096
  /// The root elements of documents that may hold no entry at all.
  private static let containers = ["feed", "rss", "RDF", "EDXLDistribution", "alerts"]
  private static let unknownFormat = Problem.invalid(
    "The document is not CAP, Atom, RSS, or the JSON of the NWS, MeteoAlarm or the USGS.", code: "unknown_format")
  private static let tooManyEntries = Problem.tooLarge("The document has more than \(entryLimit.grouped) entries.")
  /// The elements of XML that are read as entries. Several may be joined into one, so it is above `entryLimit`.
  private static let elementLimit = 5 * entryLimit

  package static func entries(in bytes: Bytes) throws(Problem) -> [Entry] {
    let opening = try TextDecoder.decode(Bytes(bytes.prefix(openingLength)))
    guard let first = opening.first(where: { !$0.isBlank }) else {
      throw .invalid("The document is empty.", code: "empty_file")
    }
    let entries: [Entry]
    switch Unicode.Scalar(first) {
    case "{", "[":
      let json = try JSON(salvaging: TextDecoder.decode(bytes))
      entries = try bulletins(in: json).map { Entry(bulletin: $0) }
    case "<":
      entries = try self.entries(in: XMLReader.read(bytes, salvaging: ["entry", "item", "alert"]))
    default:
      throw unknownFormat
    }
    guard entries.count <= entryLimit else { throw tooManyEntries }
    return entries
  }

  /// A document that is not well formed comes in parts, some of which may be beyond repair.
  private static func entries(in parts: [Result<Element, Problem>]) throws(Problem) -> [Entry] {
    var entries: [Entry] = []
    for part in parts {
      switch part {
      case .success(let root): entries += try self.entries(under: root)
      case .failure(let problem):
        var broken = Bulletin("", flaw: problem.detail)
        broken.isUnreadable = true
        entries.append(Entry(bulletin: broken))
      }
      guard entries.count <= elementLimit else { throw tooManyEntries }
    }
    return Entry.joiningSameLinks(entries)
  }

  private static func entries(under root: Element) throws(Problem) -> [Entry] {
    let found = root.find { $0.isCAP || $0.name == "entry" || $0.name == "item" }
    guard !found.isEmpty || containers.contains(root.name) else { throw unknownFormat }
    guard found.count <= elementLimit else { throw tooManyEntries }
    let title = (root.all("channel").first ?? root)["title"] ?? ""
    return found.flatMap { element in
      element.isCAP ? [Entry(bulletin: Bulletin(cap: element))] : Syndication.entries(of: element, feedTitle: title)
    }
  }

  private static func bulletins(in json: JSON) throws(Problem) -> [Bulletin] {
    if let warnings = json["warnings"]?.array {
      guard warnings.count <= entryLimit else { throw tooManyEntries }
      return warnings.map(bulletin(fromMeteoAlarm:))
    }
    let loneFeature = json["properties"] == nil ? nil : [json]
    guard let features = json["features"]?.array ?? loneFeature else { throw unknownFormat }
    guard features.count <= entryLimit else { throw tooManyEntries }
    let bulletins = features.map(bulletin(fromFeature:))
    guard bulletins.isEmpty || bulletins.contains(where: { $0 != nil }) else { throw unknownFormat }
    return bulletins.map { $0 ?? Bulletin("", flaw: "It is neither an alert nor an earthquake.") }
  }

  /// MeteoAlarm's JSON is CAP under the same names.
  private static func bulletin(fromMeteoAlarm warning: JSON) -> Bulletin {
    Bulletin(cap: Element.all(named: "alert", from: warning["alert"] ?? [:]).first ?? Element("alert"))
  }

  private static func bulletin(fromFeature feature: JSON) -> Bulletin? {
    let facts = feature["properties"]
    if facts?["messageType"] != nil { return Bulletin(cap: NWSFeature(feature).cap) }
    return facts?["mag"] != nil || facts?["ids"] != nil ? Bulletin(usgs: feature) : nil
  }
}
