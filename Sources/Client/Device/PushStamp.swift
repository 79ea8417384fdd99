import Foundation

/// What every push says of its alert, in its `tocsin` object.
public struct PushStamp: Decodable, Hashable, Sendable {
  public let id: AlertID
  public let revision: Int
  public let priority: Priority
  /// Such as `notice`, `disaster` or `all_clear`.
  public let kind: String
  public let expiresAt: Date
  public let url: URL?
  public let image: URL?
  private let actions: [Action]?
  private let drill: Bool?
  private let checkIn: Bool?

  public var buttons: [Action] { actions ?? [] }
  public var isDrill: Bool { drill ?? false }
  /// Whether the alert asks "Are you safe?".
  public var asksCheckIn: Bool { checkIn ?? false }

  /// Nil for a push that is not Tocsin's.
  /// - Parameter userInfo: That of a notification, whether it came from APNs or through Firebase.
  public init?(userInfo: [AnyHashable: Any]) {
    guard let json = Self.json(of: userInfo["tocsin"]),
      let stamp = try? JSONDecoder.tocsin.decode(Self.self, from: json)
    else { return nil }
    self = stamp
  }

  /// Firebase carries the object as text.
  private static func json(of value: Any?) -> Data? {
    if let text = value as? String { return Data(text.utf8) }
    guard let value, JSONSerialization.isValidJSONObject(value) else { return nil }
    return try? JSONSerialization.data(withJSONObject: value)
  }
}
