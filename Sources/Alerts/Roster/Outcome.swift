import TocsinFormats

/// How one push ended. The values are stored.
package enum Outcome: UInt8, CaseIterable, Sendable {
  case pending = 0
  /// The provider took it. Whether the phone showed it, no provider tells.
  case accepted = 1
  case failed = 2
  case expired = 3
  case cancelled = 4

  package var name: String { "\(self)" }
}

/// How many pushes have each outcome.
package struct Counts: Equatable, Sendable, JSONRepresentable {
  package var targeted = 0, accepted = 0, failed = 0, expired = 0, cancelled = 0

  package init() {}

  package var pending: Int { targeted - accepted - failed - expired - cancelled }

  package mutating func add(_ other: Counts, times factor: Int = 1) {
    targeted += other.targeted * factor
    accepted += other.accepted * factor
    failed += other.failed * factor
    expired += other.expired * factor
    cancelled += other.cancelled * factor
  }

  package var json: JSON {
    [
      "targeted": targeted, "pending": pending, "accepted": accepted, "failed": failed, "expired": expired,
      "cancelled": cancelled,
    ]
  }
}
