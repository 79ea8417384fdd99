import Foundation

/// An alert as its publisher sees it, in its newest revision.
public struct Alert: Decodable, Hashable, Identifiable, Sendable {
  /// A later server may have more states.
  public struct State: RawRepresentable, Decodable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) {
      self.rawValue = rawValue
    }

    public static let held = State(rawValue: "held")
    public static let scheduled = State(rawValue: "scheduled")
    public static let sending = State(rawValue: "sending")
    /// No push is pending any more. It does not say that any was accepted.
    public static let sent = State(rawValue: "sent")
    public static let cancelled = State(rawValue: "cancelled")
  }

  /// The outcomes of its pushes. `accepted` means that the provider took one, and `received` that the device said so.
  public struct Counts: Decodable, Hashable, Sendable {
    public let targeted: Int
    public let pending: Int
    public let accepted: Int
    public let failed: Int
    public let expired: Int
    public let cancelled: Int
    public let received: Int
    public let acknowledged: Int
  }

  public struct MessageCounts: Decodable, Hashable, Sendable {
    public let targeted: Int
    public let pending: Int
    public let accepted: Int
    public let failed: Int
  }

  /// The people whom it is for, by any way.
  public struct People: Decodable, Hashable, Sendable {
    public let targeted: Int
    public let reached: Int
    public let pending: Int
    public let unreachable: Int
  }

  public let id: AlertID
  public let revision: Int
  public let priority: Priority
  /// Such as `notice` or `all_clear`.
  public let kind: String
  public let state: State
  public let title: String?
  public let body: String
  public let sendAt: Date
  public let expiresAt: Date
  public let counts: Counts
  /// Only an alert that was read or followed has these two. `people` is about its last warning, and not its all-clear.
  public let people: People?
  /// The outcomes of its messages, by `email`, `sms` and `voice`.
  public let channels: [String: MessageCounts]?

  /// Whether every push of this revision has its outcome, or the alert has expired without approval.
  public var isFinished: Bool {
    state == .held ? expiresAt <= Date() : counts.pending == 0 && (state == .sent || state == .cancelled)
  }

  /// Whether a provider has accepted a push of this revision, or a message. An alert can be `sent` without that.
  public var hasReachedAnyone: Bool { counts.accepted > 0 || channels?.values.contains { $0.accepted > 0 } == true }
}
