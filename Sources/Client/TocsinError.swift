import Foundation

public enum TocsinError: Error, Hashable, Sendable {
  /// The server has said no.
  case refused(Refusal)
  /// No answer came from Tocsin. The request may or may not have arrived.
  case unreachable(String)
  /// The server does not know the device. Either it has no token yet, or its registration was refused.
  case notRegistered(Refusal?)

  /// Whether the same request may succeed later.
  public var isTemporary: Bool { refusal?.isTemporary ?? true }

  var refusal: Refusal? {
    if case .refused(let refusal) = self { refusal } else { nil }
  }
}

extension TocsinError: LocalizedError, CustomStringConvertible {
  public var description: String {
    switch self {
    case .refused(let refusal): refusal.detail
    case .unreachable(let reason): "The server cannot be reached. \(reason)"
    case .notRegistered(let refusal): "This device is not registered. \(refusal?.detail ?? "It has no token yet.")"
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

  var isTemporary: Bool { status == 408 || status == 429 || status >= 500 }
}
