import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

// How the plain values of the model are written, in an answer and in the store.

extension RowID: Codable {
  @usableFromInline package func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    guard let ids = encoder.publicIDs else { return try container.encode(row) }
    guard let subject = Subject.self as? any PubliclyIdentified.Type else {
      let context = EncodingError.Context(codingPath: encoder.codingPath, debugDescription: "It has no public id.")
      throw EncodingError.invalidValue(self, context)
    }
    try container.encode(ids.text(ofRow: row, kind: subject.publicIDKind))
  }

  @usableFromInline package init(from decoder: any Decoder) throws {
    self.init(row: try Int64(from: decoder))
  }
}

extension Instant: Codable {
  package func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    if encoder.publicIDs == nil {
      try container.encode(milliseconds)
    } else {
      try container.encode(description)
    }
  }

  package init(from decoder: any Decoder) throws {
    self.init(stored: try Int64(from: decoder))
  }
}

extension Priority: Codable {}
extension Role: Codable {}
extension Platform: Codable {}
extension Environment: Codable {}
extension Repetition.Goal: Codable {}
extension ContactWay: Codable {}

extension LadderStep: Codable {
  package func encode(to encoder: any Encoder) throws {
    try json.encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    guard let step = LadderStep(stored: try JSON(from: decoder)) else { throw decoder.damage("It names no way.") }
    self = step
  }
}

extension QuietHours: Encodable {
  package func encode(to encoder: any Encoder) throws {
    try ["from": from.description, "to": to.description].encode(to: encoder)
  }
}

extension ZoneName: Codable {
  package func encode(to encoder: any Encoder) throws {
    try description.encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    guard let name = ZoneName(try String(from: decoder)) else { throw decoder.damage("It is not the name of a zone.") }
    self = name
  }
}

extension AccessScope: Codable {
  private struct Members: Codable {
    let apps: [String]?
    let topics: [String]?
    let zones: [ZoneName]?
  }

  package func encode(to encoder: any Encoder) throws {
    try Members(apps: apps, topics: topics, zones: zones).encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    let members = try Members(from: decoder)
    self.init(apps: members.apps, topics: members.topics, zones: members.zones)
    guard self != AccessScope() else { throw decoder.damage("It names nothing.") }
  }
}

extension Coordinate: Codable {
  private struct Members: Codable {
    let lat: Double
    let lon: Double
  }

  package func encode(to encoder: any Encoder) throws {
    try Members(lat: lat, lon: lon).encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    let members = try Members(from: decoder)
    guard let point = Coordinate(lenient: members.lat, lon: members.lon) else {
      throw decoder.damage("It is not on the earth.")
    }
    self = point
  }
}

extension Fix: Codable {
  /// Metres. No position is vaguer than the earth is large.
  private static let worstAccuracy = 4e7

  private struct Members: Codable {
    let accuracy: Double
    /// RFC 3339 in the store too, where it keeps its milliseconds.
    let time: String
    let altitude: Double?
    let speed: Double?
    let heading: Double?
    let battery: Double?
  }

  package func encode(to encoder: any Encoder) throws {
    let written = encoder.publicIDs == nil ? time.precise : time.description
    try position.encode(to: encoder)
    // JSON has no infinity, and one absurd reading must not lose the position.
    func finite(_ reading: Double?) -> Double? { reading?.isFinite == true ? reading : nil }
    let members = Members(
      accuracy: accuracy, time: written, altitude: finite(altitude), speed: finite(speed), heading: finite(heading),
      battery: finite(battery))
    try members.encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    let members = try Members(from: decoder)
    guard let time = Instant(rfc3339: members.time) else { throw decoder.damage("Its time is no time.") }
    self.init(try Coordinate(from: decoder), accuracy: members.accuracy.clamped(to: 0...Self.worstAccuracy), time: time)
    altitude = members.altitude
    speed = members.speed
    heading = members.heading
    battery = members.battery?.clamped(to: 0...100)
  }
}

extension Counts: JSONRepresentable, Encodable {
  package var json: JSON {
    [
      "targeted": targeted, "pending": pending, "accepted": accepted, "failed": failed, "expired": expired,
      "cancelled": cancelled, "received": received,
    ]
  }

  package func encode(to encoder: any Encoder) throws {
    try json.encode(to: encoder)
  }
}

extension Warning: Encodable {
  package func encode(to encoder: any Encoder) throws {
    try ["code": code, "text": text].encode(to: encoder)
  }
}

/// For values whose shape is not ours, such as GeoJSON and a publisher's `data`. As a property, an object keeps its
/// members' names as they are.
extension JSON: Codable {
  package func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .null: try container.encodeNil()
    case .bool(let value): try container.encode(value)
    case .int(let value): try container.encode(value)
    case .double(let value): try container.encode(value.isFinite ? value : nil)
    case .string(let value): try container.encode(value)
    case .array(let values): try container.encode(values)
    case .object(let members):
      try container.encode(Dictionary(members.map { ($0.name, $0.value) }) { first, _ in first })
    }
  }

  package init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if container.decodeNil() {
      self = .null
    } else if let value = try? container.decode(Bool.self) {
      self = .bool(value)
    } else if let value = try? container.decode(Int64.self) {
      self = .int(value)
    } else if let value = try? container.decode(Double.self) {
      self = .double(value)
    } else if let value = try? container.decode(String.self) {
      self = .string(value)
    } else if let values = try? container.decode([JSON].self) {
      self = .array(values)
    } else {
      self = try container.decode([String: JSON].self).json
    }
  }
}

extension Decoder {
  /// The error for a stored value that decodes and makes no sense.
  package func damage(_ reason: String) -> DecodingError {
    .dataCorrupted(DecodingError.Context(codingPath: codingPath, debugDescription: reason))
  }
}
