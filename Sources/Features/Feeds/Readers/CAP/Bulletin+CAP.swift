import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

extension Bulletin {
  /// The `source` of what the Global Disaster Alert and Coordination System sends.
  static let gdacsSource = "gdacs"
  private static let gdacsColours: [String: Severity] = ["green": .minor, "orange": .severe, "red": .extreme]
  /// Bytes from which an identifier is taken to be unique in the world.
  private static let uniqueIdentifierLength = 24
  /// Bytes.
  private static let authorLimit = 200
  /// Of more references than this, only the last count.
  private static let referenceLimit = 1000
  private static let incidentLimit = 20
  /// The parameters in which agencies give the time at which an earthquake struck.
  private static let originParameters = ["EventTime", "EventOriginTime", "fromdate"]

  /// A short identifier is unique only with its sender. A long one is the same message whoever relays it.
  static func name(sender: String?, identifier: String) -> String {
    let isUnique = identifier.utf8.count >= uniqueIdentifierLength
    let name = isUnique ? "cap:\(identifier)" : "cap:\(sender?.lowercased() ?? ""),\(identifier)"
    return name.cut(to: nameLimit)
  }

  /// Reads CAP 1.1 or 1.2, in any order of elements.
  init(cap alert: Element) {
    let identifier = alert["identifier"] ?? ""
    self.init(identifier, name: Self.name(sender: alert["sender"], identifier: identifier), flaw: Self.flaw(in: alert))
    guard flaw == nil else { return }
    let isCancel = alert.word("msgType") == "cancel"
    let testLikelihood = isCancel ? .none : TestLikelihood(of: alert)
    guard testLikelihood != .certain else {
      flaw = "It says that it is a test."
      return
    }
    mayBeTest = testLikelihood == .possible

    let infos = alert.all("info")
    source = alert["sender"] ?? ""
    sent = alert.time("sent")
    author = (infos.first?["senderName"] ?? alert["sender"])?.cut(to: Self.authorLimit)
    references = Self.references(in: alert).filter { [name] in $0 != name }

    incidents = Self.incidents(in: alert)

    let meanings = infos.map { Statement(message: alert, info: $0).meanings }
    let active = zip(infos, meanings).filter { !$1.isEnd }.map(\.0)
    isEnd = isCancel || (active.isEmpty && !infos.isEmpty)
    isReplacement = isEnd && meanings.contains { $0.contains(.replacement) }
    do {
      hazards = try HazardInfo.all(in: isEnd ? infos : active, of: alert)
    } catch {
      flaw = error.detail
      isUnreadable = true
    }
    if let info = infos.first {
      addAliases(from: info)
      readGDACS(from: info)
      readEarthquake(from: info)
    }
    if hazards.isEmpty, !isEnd { flaw = flaw ?? "It has no info block." }
  }

  private static func flaw(in alert: Element) -> String? {
    if alert["identifier"] == nil { return "It has no identifier." }
    if let status = alert["status"], status.lowercased() != "actual" { return "Its status is \(status.quoted)." }
    if let scope = alert["scope"], scope.lowercased() != "public" { return "Its scope is \(scope.quoted)." }
    if let type = alert["msgType"], !["alert", "update", "cancel"].contains(type.lowercased()) {
      return "It is an \(type.quoted)."
    }
    if let sent = alert["sent"], alert.time("sent") == nil { return "It was sent at \(sent.quoted), which is no time." }
    return nil
  }

  /// CAP writes each reference as a sender, an identifier and a time, with commas between them.
  private static func references(in alert: Element) -> [String] {
    let expired = alert.all("info").compactMap { $0.parameter("expiredReferences") }
    let lists = alert.all("references").map(\.text) + expired
    let triples = lists.joined(separator: " ").split(whereSeparator: \.isWhitespace)
    return triples.suffix(referenceLimit).compactMap { triple in
      guard let (sender, rest) = triple.cut(at: ",") else { return nil }
      return name(sender: sender, identifier: rest.cut(at: ",")?.before ?? rest)
    }
  }

  /// An incident's id is unique only with its sender.
  private static func incidents(in alert: Element) -> [String] {
    let ids = alert["incidents"]?.split(whereSeparator: \.isWhitespace).prefix(incidentLimit) ?? []
    return ids.map { "\(alert.word("sender") ?? ""),\($0)".cut(to: nameLimit) }
  }

  private static func isEarthquake(_ info: Element) -> Bool { info.word("event") == "earthquake" }

  /// Adds the names by which other messages and other sources know the event.
  private mutating func addAliases(from info: Element) {
    let year = sent?.description.prefix(4) ?? ""
    // One code covers messages for different zones with different texts, so it names an event only with a zone.
    for code in VTECCode.all(in: info) where code.isOperational && aliases.count < Self.aliasLimit {
      aliases += zones.map { "vtec:\(year).\(code.event):\($0.code)" }.sorted()
    }
    if let key = info.parameter("EventIDKey") { aliases.append("usgs:\(key)") }
  }

  private mutating func readGDACS(from info: Element) {
    guard let type = info.parameter("eventtype"), let id = info.parameter("eventid") else { return }
    aliases.append("gdacs:\(type)\(id)")
    source = Self.gdacsSource
    guard let colour = info.parameter("alertlevel"), let severity = Self.gdacsColours[colour.lowercased()] else {
      return
    }
    for index in hazards.indices {
      hazards[index].severity = severity
    }
  }

  private mutating func readEarthquake(from info: Element) {
    guard Self.isEarthquake(info), !isEnd, let hazard = hazards.first else { return }
    let writtenOrigin = Self.originParameters.lazy.compactMap(info.parameter).first
    let origin = writtenOrigin.flatMap(Instant.init(lenient:)) ?? [info.time("onset"), sent].compactMap { $0 }.min()
    let facts = ["Magnitude", "Depth"].compactMap { name in info.parameter(name).map { "\(name) \($0)" } }
    let prose = ["headline", "description"].compactMap { info[$0] }
    quake = Quake(described: (facts + prose).joined(separator: ", "), time: origin, epicentre: hazard.area?.middle)
    for index in hazards.indices {
      hazards[index].expires = origin.map { $0 + Quake.lifetime }
    }

    // Such an area only shows the epicentre. A feed's rules put the area of the shaking in its place.
    guard let quake, source == Self.gdacsSource || hazard.area?.isPoint == true else { return }
    hazards[0].area = nil
    hazards[0].zones = []
    if hazard.severity == .unknown { hazards[0].severity = quake.severity }
  }
}
