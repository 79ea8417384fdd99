import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Element {
  /// The pairs of `valueName` and `value` in children such as `parameter`. One child can hold several.
  func pairs(_ name: String) -> [(name: String, value: String)] {
    all(name).flatMap { zip($0.all("valueName"), $0.all("value")).map { ($0.text, $1.text) } }
  }

  func parameter(_ name: String) -> String? {
    pairs("parameter").first { $0.name.lowercased() == name.lowercased() && !$0.value.isEmpty }?.value
  }

  func word(_ name: String) -> String? { self[name]?.lowercased() }
  func time(_ name: String) -> Instant? { self[name].flatMap(Instant.init(lenient:)) }
}

extension Bulletin {
  private static let bandLimit = 20

  /// A short identifier is unique only with its sender. A long one is the same message whoever relays it.
  static func name(sender: String?, identifier: String) -> String {
    (identifier.utf8.count >= 24 ? "cap:\(identifier)" : "cap:\(sender?.lowercased() ?? ""),\(identifier)").cut(to: 500)
  }

  /// Reads CAP 1.1 or 1.2, in any order of elements.
  init(cap alert: Element) {
    let (identifier, infos) = (alert["identifier"] ?? "", alert.all("info"))
    self.init(identifier, name: Self.name(sender: alert["sender"], identifier: identifier), flaw: Self.flaw(in: alert))
    guard flaw == nil else { return }
    (source, sent) = (alert["sender"] ?? "", alert.time("sent"))
    author = (infos.first?["senderName"] ?? alert["sender"])?.cut(to: 200)
    let listed = alert.all("references").map(\.text) + infos.compactMap { $0.parameter("expiredReferences") }
    for triple in listed.joined(separator: " ").split(whereSeparator: \.isWhitespace).suffix(1000) {
      guard let (sender, rest) = triple.cut(at: ",") else { continue }
      let other = Self.name(sender: sender, identifier: rest.cut(at: ",")?.before ?? rest)
      if other != name { references.append(other) }
    }
    let active = infos.filter { !Self.announcesEnd($0, isUpdate: alert.word("msgType") == "update") }
    isEnd = alert.word("msgType") == "cancel" || (active.isEmpty && !infos.isEmpty)
    isReplacement = isEnd && infos.contains(where: Self.announcesReplacement)
    do { bands = try Self.bands(of: isEnd ? infos : active) } catch { flaw = error.detail }
    if let info = infos.first { recognise(info) }
    if bands.isEmpty, !isEnd { flaw = flaw ?? "It has no info block." }
  }

  private static func flaw(in alert: Element) -> String? {
    if alert["identifier"] == nil { return "It has no identifier." }
    if let status = alert["status"], status.lowercased() != "actual" { return "Its status is \(status.quoted)." }
    if let scope = alert["scope"], scope.lowercased() != "public" { return "Its scope is \(scope.quoted)." }
    if let type = alert["msgType"], !["alert", "update", "cancel"].contains(type.lowercased()) {
      return "It is an \(type.quoted)."
    }
    if let sent = alert["sent"], alert.time("sent") == nil { return "It was sent at \(sent.quoted), which is no time." }
    let isTest = TestWording.marksTest(alert.all("info"))
    return isTest && alert.word("msgType") != "cancel" ? "Its text says that it is a test." : nil
  }

  private static func announcesEnd(_ info: Element, isUpdate: Bool) -> Bool {
    let actions = vtecCodes(in: info).map { $0[1] }
    return info.all("responseType").contains { $0.text.lowercased() == "allclear" }
      || (isUpdate && info.word("urgency") == "past" && !isEarthquake(info))
      || info.parameter("awareness_level")?.lowercased().contains("green") == true
      || (!actions.isEmpty && actions.allSatisfy(["CAN", "EXP", "UPG"].contains))
  }

  /// The NWS ends a watch in this way when a warning takes its place, and the danger has grown.
  private static func announcesReplacement(_ info: Element) -> Bool {
    vtecCodes(in: info).contains { $0[1] == "UPG" } || info.word("headline")?.contains("has been replaced") == true
  }

  private static func isEarthquake(_ info: Element) -> Bool { info.word("event") == "earthquake" }

  /// The National Weather Service's codes: class, action, office, phenomenon, significance and number.
  private static func vtecCodes(in info: Element) -> [[String]] {
    let lines: [Substring] = info.pairs("parameter").filter { $0.name == "VTEC" }.flatMap {
      $0.value.split(separator: "/")
    }
    let codes: [[String]] = lines.map { $0.split(separator: ".").map(String.init) }
    return codes.filter { $0.count == 7 && $0[0] == "O" }
  }

  /// Adds the names by which other messages and other sources know the event.
  private mutating func recognise(_ info: Element) {
    // One code covers messages for different zones with different texts, so it names an event only with a zone.
    for code in Self.vtecCodes(in: info) where aliases.count < Self.aliasLimit {
      let event = "vtec:\(sent?.description.prefix(4) ?? "").\(code[2...5].joined(separator: "."))"
      aliases += zones.map { "\(event):\($0.code)" }.sorted()
    }
    if let key = info.parameter("EventIDKey") { aliases.append("usgs:\(key)") }
    if let type = info.parameter("eventtype"), let id = info.parameter("eventid") {
      aliases.append("gdacs:\(type)\(id)")
      source = "gdacs"
      let colours: [String: Severity] = ["green": .minor, "orange": .severe, "red": .extreme]
      for index in bands.indices {
        bands[index].severity = colours[info.parameter("alertlevel")?.lowercased() ?? ""] ?? bands[index].severity
      }
    }
    guard Self.isEarthquake(info), !isEnd, let band = bands.first else { return }
    let origin = (info.parameter("EventTime") ?? info.parameter("fromdate")).flatMap(Instant.init(lenient:))
    let facts = ["Magnitude", "Depth"].compactMap { name in info.parameter(name).map { "\(name) \($0)" } }
    let text = (facts + [info["headline"], info["description"]].compactMap { $0 }).joined(separator: ", ")
    let epicentre = band.area?.middle
    quake = Quake(described: text, time: origin ?? sent, epicentre: epicentre)
    for index in bands.indices { bands[index].expires = (origin ?? sent).map { $0 + Quake.lifetime } }
    guard let quake, source == "gdacs" || band.area?.isPoint == true else { return }
    (bands[0].area, bands[0].zones) = (nil, [])
    if band.severity == .unknown { bands[0].severity = quake.severity }
  }

  /// Each language is a sequence of infos. Those at the same place in their sequences are one band, and so are those
  /// that differ only in their area.
  private static func bands(of infos: [Element]) throws(Problem) -> [Band] {
    var languages: [(tag: String, infos: [Element])] = []
    for info in infos {
      let tag = info["language"].flatMap(Language.tag) ?? "en-US"
      if let index = languages.firstIndex(where: { $0.tag == tag }) {
        languages[index].infos.append(info)
      } else if languages.count < 50 {
        languages.append((tag, [info]))
      }
    }
    var groups: [(key: [String?], versions: [(tag: String, info: Element)], areas: [Element])] = []
    for position in 0..<(languages.map(\.infos.count).max() ?? 0) {
      let versions = languages.compactMap { tag, infos in infos.dropFirst(position).first.map { (tag: tag, info: $0) } }
      let (key, areas) = (
        ["event", "severity", "instruction", "onset"].map { versions[0].info[$0] },
        versions.flatMap { $0.info.all("area") }
      )
      if let index = groups.firstIndex(where: { $0.key == key }) {
        groups[index].areas += areas
      } else {
        groups.append((key, versions, areas))
      }
    }
    guard groups.count <= bandLimit else { throw .tooLarge("It has more than \(bandLimit) different info blocks.") }
    return try groups.map { group throws(Problem) in try Band(group.versions, areas: group.areas) }
  }
}

extension Bulletin.Band {
  fileprivate init(_ versions: [(tag: String, info: Element)], areas: [Element]) throws(Problem) {
    let info = versions[0].info
    self.init(event: (info["event"] ?? "").cut(to: 200), content: Content(Self.text(of: info), kind: "disaster"))
    severity = info.word("severity").flatMap(Severity.init) ?? .unknown
    languages = versions.map(\.tag)
    // A phone set to es-MX should get es-ES rather than another language.
    for (tag, version) in versions.reversed() where versions.count > 1 {
      for name in Language.fallbacks(of: tag) where name == tag || !languages.contains(name) {
        content.translations[name] = Self.text(of: version)
      }
    }
    content.data = Bulletin.data(link: info["web"])
    instruction = String(
      Markup.plain(info.word("instruction") ?? "", limit: 4000).filter { $0.isLetter || $0.isNumber })
    onset = info.time("onset") ?? info.time("effective")
    expires = info.parameter("eventEndingTime").flatMap(Instant.init(lenient:)) ?? info.time("expires")
    if expires == nil, let text = info["expires"] { throw .invalid("It expires at \(text.quoted), which is no time.") }
    (area, zones) = (try Area(cap: areas), ZoneName.schemes(in: areas))
  }

  private static func text(of info: Element) -> Text {
    let title = (info["headline"] ?? info["event"]).map { Markup.plain($0, limit: Text.titleLimit) }
    let parts = ["description", "instruction"].map { Markup.plain(info[$0] ?? "", limit: Text.bodyLimit / 2 - 2) }
    // A push is cut at its end, which must not cost the instruction.
    let body = (parts[0].utf8.count > 1500 ? parts.reversed() : parts).filter { !$0.isEmpty }.joined(separator: "\n\n")
    let places = info.all("area").compactMap { $0["areaDesc"] }.joined(separator: ", ")
    return Text(
      title: title?.nonEmpty, body: body.nonEmpty ?? Markup.plain(places, limit: 1000).nonEmpty ?? title ?? "Warning")
  }
}
