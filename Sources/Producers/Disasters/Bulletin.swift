import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

enum Severity: String, CaseIterable, Sendable, JSONRepresentable {
  case unknown, minor, moderate, severe, extreme

  var rank: Int { Self.allCases.firstIndex(of: self) ?? 0 }
  var usualPriority: Priority { Priority(clamping: max(2, rank + 1)) }
}

/// One message from an official source, whatever its format.
struct Bulletin: Sendable {
  /// One intensity of the hazard, with its own area and its text in each language.
  struct Band: Sendable {
    var event: String
    var severity = Severity.unknown
    var content: Content
    var languages: [String] = []
    /// In lower-case letters and digits, so that a new line break is no new instruction.
    var instruction = ""
    var onset: Instant?, expires: Instant?
    var area: Area?
    /// Each scheme's codes, the best scheme first. They place the band only if it has no area.
    var zones: [[ZoneName]] = []

    // What a feed's rules made of it.
    var priority = Priority.normal
    var mutedBecause: String?
    var others: Audience?
  }

  /// The aliases that count.
  static let aliasLimit = 2000

  /// As the source wrote it.
  var identifier: String
  /// Tells this message from those of all other sources.
  var name: String
  var source = "", author: String?
  /// The names of the messages that it replaces, and further names of its event.
  var references: [String] = [], aliases: [String] = []
  var sent: Instant?
  /// Whether it says that the hazard is over.
  var isEnd = false
  /// Whether it is an end only because another warning takes its place, so that an all-clear would be false.
  var isReplacement = false
  /// Why it must never go out.
  var flaw: String?
  var bands: [Band] = []
  var quake: Quake?

  /// A digest of what the source said, before any rule.
  var version = ""
  var isHeld = false

  init(_ identifier: String, name: String? = nil, flaw: String? = nil) {
    (self.identifier, self.name, self.flaw) = (identifier.cut(to: 500), (name ?? identifier).cut(to: 500), flaw)
  }

  var zones: Set<ZoneName> { Set(bands.flatMap { $0.zones.first ?? [] }) }
  var digest: String { shortDigest(stored.bytes) }
}

extension Bulletin {
  var stored: JSON {
    var stored: JSON = [
      "identifier": identifier, "name": name, "source": source, "author": author, "references": references,
      "sent": sent?.milliseconds, "end": isEnd, "quake": quake != nil, "version": version, "held": isHeld,
      "bands": bands.map(\.stored),
    ]
    // Left out when false, so that other messages keep the digests by which they are known.
    if isReplacement { stored["replacement"] = true.json }
    return stored
  }

  /// Of an earthquake only the fact is kept. Its band has the rest.
  init(stored json: JSON) throws {
    self.init(json["identifier"]?.string ?? "", name: json["name"]?.string)
    (source, author, version) = (json["source"]?.string ?? "", json["author"]?.string, json["version"]?.string ?? "")
    (references, sent) = (json["references"].strings, json["sent"].instant)
    (isEnd, isHeld) = (json["end"]?.bool ?? false, json["held"]?.bool ?? false)
    isReplacement = json["replacement"]?.bool ?? false
    if json["quake"]?.bool == true {
      quake = Quake(time: .epoch, epicentre: Coordinate(lat: 0, lon: 0), magnitude: 0, depth: 0)
    }
    bands = try json["bands"]?.array?.map(Band.init(stored:)) ?? []
  }
}

extension Bulletin.Band {
  fileprivate var stored: JSON {
    [
      "event": event, "severity": severity, "content": content, "languages": languages, "instruction": instruction,
      "onset": onset?.milliseconds, "expires": expires?.milliseconds, "area": area?.stored.base64,
      "zones": zones.map { $0.map(\.description) }, "priority": priority, "muted": mutedBecause,
      "others": others?.stored,
    ]
  }

  fileprivate init(stored json: JSON) throws {
    self.init(event: json["event"]?.string ?? "", content: Content(stored: json["content"] ?? [:]))
    severity = json["severity"]?.string.flatMap(Severity.init) ?? .unknown
    (languages, instruction) = (json["languages"].strings, json["instruction"]?.string ?? "")
    (onset, expires) = (json["onset"].instant, json["expires"].instant)
    area = try json["area"]?.string.map { try Area.decode(Bytes(base64: $0) ?? []) }
    zones = json["zones"]?.array?.map { Optional($0).strings.compactMap(ZoneName.init) } ?? []
    (priority, mutedBecause) = (Priority(clamping: json["priority"]?.int ?? 2), json["muted"]?.string)
    others = try json["others"].flatMap { $0 == .null ? nil : try Audience(stored: $0) }
  }
}

extension JSON? {
  var strings: [String] { self?.array?.compactMap(\.string) ?? [] }
  fileprivate var instant: Instant? { self?.int.map { Instant(stored: $0) } }
}
