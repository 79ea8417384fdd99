import TocsinFormats
import TocsinModel

extension Audience: Codable {
  private struct Stored: Codable {
    /// The names of the members, as the decoder gives them.
    static let names = ["topics", "devices", "people", "apps", "area", "zones", "zoneShape", "unlocated"]

    var topics: [String]?
    var devices: [Device.ID]?
    var people: [Person.ID]?
    var apps: [String]?
    var area: StoredShape?
    var zones: [ZoneName]?
    var zoneShape: StoredShape?
    var unlocated: Bool?
  }

  private struct StoredShape: Codable {
    let digest: String
    let summary: JSON

    init(_ shape: Shape) {
      digest = shape.digest
      summary = shape.summary
    }

    var shape: Shape { Shape(digest: digest, summary: summary) }
  }

  private struct Answer: Encodable {
    var everyone: Bool?
    var topics: [String]?
    var devices: [Device.ID]?
    var people: [Person.ID]?
    var apps: [String]?
    var area: JSON?
    var zones: [ZoneName]?
    var unlocated: Bool?
  }

  package func encode(to encoder: any Encoder) throws {
    let unlocated = includesUnlocated ? true : nil
    if encoder.publicIDs == nil {
      let stored = Stored(
        topics: topics, devices: devices, people: people, apps: apps, area: area.map(StoredShape.init), zones: zones,
        zoneShape: zoneShape.map(StoredShape.init), unlocated: unlocated)
      try stored.encode(to: encoder)
    } else {
      let answer = Answer(
        everyone: self == .everyone ? true : nil, topics: topics, devices: devices, people: people, apps: apps,
        area: area?.summary, zones: zones, unlocated: unlocated)
      try answer.encode(to: encoder)
    }
  }

  /// An unknown member or a null is an error, since passing over it would widen the audience.
  package init(from decoder: any Decoder) throws {
    let members = try decoder.container(keyedBy: AnyKey.self)
    for key in members.allKeys {
      guard Stored.names.contains(key.stringValue), try !members.decodeNil(forKey: key) else {
        throw decoder.damage("Its member \(key.stringValue) is unknown or null.")
      }
    }
    let stored = try Stored(from: decoder)
    guard (stored.zones == nil) == (stored.zoneShape == nil) else { throw decoder.damage("Its zones have no shape.") }
    self.init(topics: stored.topics, devices: stored.devices, people: stored.people, apps: stored.apps)
    area = stored.area?.shape
    zones = stored.zones
    zoneShape = stored.zoneShape?.shape
    includesUnlocated = stored.unlocated ?? false
  }
}

extension Repetition: Codable {
  private struct Members: Codable {
    let interval: Int
    let limit: Int
    let until: Goal
    let escalateTo: Audience?
    let escalateAfter: Int?
    let emailAfter: Int?
  }

  package func encode(to encoder: any Encoder) throws {
    let members = Members(
      interval: interval, limit: limit, until: until, escalateTo: escalation,
      escalateAfter: escalation == nil ? nil : escalateAfter, emailAfter: emailAfter)
    try members.encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    let members = try Members(from: decoder)
    guard Self.intervals.contains(members.interval) else { throw decoder.damage("Its interval is out of range.") }
    self.init(interval: members.interval, limit: members.limit)
    until = members.until
    escalation = members.escalateTo
    escalateAfter = members.escalateAfter ?? 0
    emailAfter = members.emailAfter
  }
}
