/// How one push or one message ended. The values are stored.
package enum Outcome: UInt8, CaseIterable, Sendable {
  case pending = 0
  /// The provider took it. Whether the phone showed it, no provider tells.
  case accepted = 1
  case failed = 2
  case expired = 3
  case cancelled = 4

  package var name: String { "\(self)" }
}

/// How many pushes or messages have each outcome.
package struct Counts: Equatable, Sendable {
  package var targeted = 0
  package var accepted = 0
  package var failed = 0
  package var expired = 0
  package var cancelled = 0
  /// Those whose arrival the device or the carrier has reported. It is no outcome of its own.
  package var received = 0

  package init() {}

  package var pending: Int { targeted - accepted - failed - expired - cancelled }

  package mutating func add(_ count: Int, endingAs outcome: Outcome) {
    targeted += count
    switch outcome {
    case .pending: break
    case .accepted: accepted += count
    case .failed: failed += count
    case .expired: expired += count
    case .cancelled: cancelled += count
    }
  }

  package mutating func add(_ other: Counts) {
    add(other, times: 1)
  }

  package mutating func subtract(_ other: Counts) {
    add(other, times: -1)
  }

  private mutating func add(_ other: Counts, times factor: Int) {
    targeted += other.targeted * factor
    accepted += other.accepted * factor
    failed += other.failed * factor
    expired += other.expired * factor
    cancelled += other.cancelled * factor
    received += other.received * factor
  }
}

/// A device that can be pushed to.
package struct Recipient: Sendable, Equatable {
  package let device: Device.ID
  package let channel: Channel.ID

  package init(device: Device.ID, channel: Channel.ID) {
    self.device = device
    self.channel = channel
  }
}
