import Foundation

/// A device as the server has it.
public struct Device: Decodable, Hashable, Sendable {
  public let id: DeviceID
  public let topics: [String]
  public let language: String?
  /// Whose it is.
  public let person: PersonID?
  private let state: String

  /// False once a provider has refused its token, as it does for the wrong environment. It then gets no push.
  public var isActive: Bool { state == "active" }
}

public struct Person: Codable, Hashable, Sendable {
  public let id: PersonID
  public let name: String
}

/// An alert as its reader has it, whole and in their language.
public struct Notice: Decodable, Hashable, Identifiable, Sendable {
  public let id: AlertID
  public let revision: Int
  public let priority: Priority
  /// Such as `notice`, `disaster` or `all_clear`.
  public let kind: String
  public let title: String?
  public let subtitle: String?
  public let body: String
  public let author: String
  public let url: URL?
  public let image: URL?
  public let actions: [Action]?
  public let data: [String: JSONValue]
  /// The way to the nearest place of the kind that the alert names.
  public let directions: String?
  public let isDrill: Bool
  public let asksCheckIn: Bool
  public let isLive: Bool
  public let isCancelled: Bool
  public let sentAt: Date
  public let updatedAt: Date
  public let expiresAt: Date

  private enum CodingKeys: String, CodingKey {
    case id, revision, priority, kind, title, subtitle, body, author, url, image, actions, data, directions
    case sentAt, updatedAt, expiresAt
    case isDrill = "drill"
    case asksCheckIn = "checkIn"
    case isLive = "live"
    case isCancelled = "cancelled"
  }
}

/// A place, measured from where it was asked for.
public struct Place: Decodable, Hashable, Identifiable, Sendable {
  public let id: PlaceID
  public let kind: String
  public let name: String
  public let lat: Double
  public let lon: Double
  /// Metres.
  public let distance: Double
  /// Degrees clockwise from north.
  public let bearing: Double
  public let building: String?
  public let floor: String?
  public let address: String?
  public let phone: String?
}

/// What a call for help has set off.
public struct HelpCall: Decodable, Hashable, Sendable {
  /// How many people are being called. If it is 0, nobody is coming.
  public let called: Int
  /// The same in the caller's language. Show it.
  public let message: String
  public let emergencyNumber: String?
}
