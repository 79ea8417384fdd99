/// An id that the server has given out. It is opaque.
public struct Identifier<Subject>: RawRepresentable, Codable, Hashable, Sendable, CustomStringConvertible {
  public let rawValue: String

  public init(rawValue: String) {
    self.rawValue = rawValue
  }

  public var description: String { rawValue }
}

public typealias AlertID = Identifier<Alert>
public typealias DeviceID = Identifier<Device>
public typealias PersonID = Identifier<Person>
public typealias PlaceID = Identifier<Place>
