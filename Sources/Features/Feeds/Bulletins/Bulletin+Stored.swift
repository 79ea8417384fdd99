import TocsinCryptography
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

// A bulletin is written by hand and not through `Codable`, because its digest is made from exactly these bytes. With
// other bytes, or the members in another order, every message that was read before would look new.

func shortDigest(_ bytes: Bytes) -> String { sha256(bytes).prefix(16).hex }

extension Bulletin {
  var digest: String { shortDigest(stored.bytes) }

  var stored: JSON {
    var stored: JSON = [
      "identifier": identifier, "name": name, "source": source, "author": author, "references": references,
      "sent": sent?.milliseconds, "end": isEnd, "quake": quake != nil, "version": version, "held": isHeld,
      "bands": hazards.map(\.stored),
    ]
    // These members are left out when false, so that other messages keep the digests by which they are known.
    if mayBeTest { stored["may_be_test"] = true.json }
    if isReplacement { stored["replacement"] = true.json }
    return stored
  }

  /// Of an earthquake only the fact is kept. Its hazard has the rest.
  init(stored json: JSON) throws {
    self.init(json["identifier"]?.string ?? "", name: json["name"]?.string)
    source = json["source"]?.string ?? ""
    author = json["author"]?.string
    version = json["version"]?.string ?? ""
    references = json["references"]?.strings ?? []
    sent = json["sent"]?.storedInstant
    isEnd = json["end"]?.bool ?? false
    isHeld = json["held"]?.bool ?? false
    mayBeTest = json["may_be_test"]?.bool ?? false
    isReplacement = json["replacement"]?.bool ?? false
    if json["quake"]?.bool == true {
      quake = Quake(time: .epoch, epicentre: Coordinate(lat: 0, lon: 0), magnitude: 0, depth: 0)
    }
    hazards = try json["bands"]?.array?.map(HazardInfo.init(stored:)) ?? []
  }
}

extension HazardInfo {
  fileprivate var stored: JSON {
    let zoneNames: [[String]] = zones.map { scheme in scheme.map(\.description) }
    let otherTopics: JSON? = others.map { ["topics": $0.topics] }
    var stored: JSON = [
      "event": event, "severity": severity, "content": content, "languages": languages, "instruction": instruction,
      "onset": onset?.milliseconds, "expires": expires?.milliseconds, "area": area?.stored.base64,
      "zones": zoneNames, "priority": priority, "muted": mutedBecause, "others": otherTopics,
    ]
    if grade == .highest { stored["highest"] = true.json }
    if isFireWeather { stored["fire"] = true.json }
    return stored
  }

  fileprivate init(stored json: JSON) throws {
    self.init(event: json["event"]?.string ?? "", content: Content(stored: json["content"] ?? [:]))
    severity = json["severity"]?.string.flatMap(Severity.init) ?? .unknown
    grade = json["highest"]?.bool == true ? .highest : .usual
    isFireWeather = json["fire"]?.bool ?? false
    languages = json["languages"]?.strings ?? []
    instruction = json["instruction"]?.string ?? ""
    onset = json["onset"]?.storedInstant
    expires = json["expires"]?.storedInstant
    if let encoded = json["area"]?.string {
      area = try Area.decode(Bytes(base64: encoded) ?? [])
    }
    zones = json["zones"]?.array?.map { scheme in scheme.strings.compactMap(ZoneName.init) } ?? []
    priority = Priority(clamping: json["priority"]?.int ?? Priority.normal.rawValue)
    mutedBecause = json["muted"]?.string
    if let audience = json["others"], audience != .null {
      others = try Audience(stored: audience)
    }
  }
}

extension JSON {
  /// The strings of an array. Empty for any other value.
  var strings: [String] { array?.compactMap(\.string) ?? [] }

  fileprivate var storedInstant: Instant? { int.map { Instant(stored: $0) } }
}
