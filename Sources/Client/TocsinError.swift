import Foundation

public enum TocsinError: Error, Hashable, Sendable {
  /// The server has said no.
  case refused(Refusal)
  /// No answer came from Tocsin. The request may or may not have arrived.
  case unreachable(String)
  /// The device has no token yet, so the server does not know it.
  case notRegistered

  /// Whether the same request may succeed later.
  public var isTemporary: Bool {
    guard case .refused(let refusal) = self else { return true }
    return refusal.status == 408 || refusal.status == 429 || refusal.status >= 500
  }

  var refusal: Refusal? {
    if case .refused(let refusal) = self { refusal } else { nil }
  }
}

extension TocsinError: LocalizedError, CustomStringConvertible {
  public var description: String {
    switch self {
    case .refused(let refusal): refusal.detail
    case .unreachable(let reason): "The server cannot be reached. \(reason)"
    case .notRegistered: "This device is not registered yet."
    }
  }

  public var errorDescription: String? { description }
}

/// Why the server has refused a request.
public struct Refusal: Decodable, Hashable, Sendable {
  /// The HTTP status.
  public let status: Int
  /// A stable name for the cause, such as `second_factor_required`.
  public let code: String
  /// The cause and its cure, in English.
  public let detail: String
  /// The seconds that the server asks you to wait.
  public internal(set) var retryAfter: Double?
}
