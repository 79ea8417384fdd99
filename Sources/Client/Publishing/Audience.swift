/// Who an alert is for. Values within one part unite, and parts intersect.
public struct Audience: Encodable, Hashable, Sendable {
  public var topics: [String]?
  public var devices: [DeviceID]?
  public var people: [PersonID]?
  /// People by the ids of a roster or of your backend.
  public var externalPeople: [String]?
  public var apps: [String]?
  /// A circle as `Audience.circle` makes it, or GeoJSON polygons.
  public var area: JSONValue?
  /// Such as `UGC:MNZ020`.
  public var zones: [String]?
  /// Whether devices with no recent fix count as inside the area.
  public var unlocated: Bool?
  private var everyone: Bool?
  private var tokens: [PushToken]?

  /// It stands alone.
  public static let everyone = Audience(everyone: true)

  public static func topics(_ names: [String]) -> Audience { Audience(topics: names) }
  public static func devices(_ ids: [DeviceID]) -> Audience { Audience(devices: ids) }
  public static func people(_ ids: [PersonID]) -> Audience { Audience(people: ids) }
  public static func externalPeople(_ ids: [String]) -> Audience { Audience(externalPeople: ids) }
  public static func apps(_ names: [String]) -> Audience { Audience(apps: names) }
  public static func zones(_ names: [String]) -> Audience { Audience(zones: names) }
  public static func area(geoJSON: JSONValue) -> Audience { Audience(area: geoJSON) }

  /// - Parameter radius: Metres.
  public static func circle(lat: Double, lon: Double, radius: Double) -> Audience {
    Audience(area: ["lat": .number(lat), "lon": .number(lon), "radius": .number(radius)])
  }

  /// Tokens that need no registration. It stands alone.
  public static func tokens(_ tokens: [PushToken]) -> Audience { Audience(tokens: tokens) }
}
