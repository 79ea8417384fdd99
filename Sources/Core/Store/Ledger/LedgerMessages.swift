import TocsinDatabase
import TocsinModel
import TocsinSupport

/// The id that one running server draws at its start.
package struct NodeID: Hashable, Sendable, SQLBindable {
  private let number: Int64

  package init(using random: inout some RandomNumberGenerator) {
    number = .random(in: 1...Int64.max, using: &random)
  }

  package var sqlValue: SQLValue { .int(number) }
}

/// A node's hold on a batch. Every write names the generation, so a node that has lost its lease changes nothing.
package struct Lease: Hashable, Sendable {
  /// Seconds that a lease lasts.
  package static let length = 10.0

  package let batch: Batch.ID
  let generation: Int64
}

/// A token that a provider has called dead.
package struct Retirement: Sendable {
  let device: Device.ID
  let token: Bytes
  package let state: Device.State
  /// A device that has registered after this time stays active.
  let since: Instant

  package init(device: Device.ID, token: Bytes, state: Device.State, since: Instant) {
    self.device = device
    self.token = token
    self.state = state
    self.since = since
  }
}

/// What has become of a batch's pushes so far.
package struct BatchReport: Sendable {
  let lease: Lease
  let outcomes: BatchOutcomes
  let retirements: [Retirement]
  /// Gives the batch back, to be claimed again after so many seconds. Nil keeps it.
  package let releaseAfter: Double?

  package init(lease: Lease, outcomes: BatchOutcomes, retirements: [Retirement], releaseAfter: Double?) {
    self.lease = lease
    self.outcomes = outcomes
    self.retirements = retirements
    self.releaseAfter = releaseAfter
  }
}

/// Which of a priority's two lanes a batch takes. A small alert does not queue behind a fan-out.
package enum BatchSize: CaseIterable, Sendable, SQLBindable {
  case small, large

  package var sqlValue: SQLValue { (self == .small).sqlValue }
}

/// How many more pushes a channel wants, in batches of one size.
package struct Demand: Sendable {
  /// The pushes that any channel wants to have in hand.
  package static let leastLookahead = 4000

  package let channel: Channel.ID
  package let size: BatchSize
  /// For each priority from 0 to 5. A push that the channel gets counts against its own priority and all below.
  let room: [Int]

  package init(channel: Channel.ID, size: BatchSize, room: [Int]) {
    self.channel = channel
    self.size = size
    self.room = room
  }

  package func room(at priority: Priority) -> Int { room[priority.rawValue] }

  package var highestPriorityWithoutRoom: Priority? { Priority.allCases.last { room(at: $0) <= 0 } }
  var lowestPriorityWithRoom: Priority? { Priority.allCases.first { room(at: $0) > 0 } }
}

/// One channel's batches of one size, of which some can be claimed.
package struct WaitingLane: Sendable {
  package let channel: Channel.ID
  package let size: BatchSize
  /// The highest among those batches.
  package let priority: Priority
}

/// A string of bytes for each device of a batch, end to end in one buffer.
package struct DeviceStrings: Sendable {
  package fileprivate(set) var bytes = Bytes()
  /// Where each string starts. The last offset is the end.
  fileprivate var offsets: [Int32] = [0]

  package subscript(index: Int) -> ArraySlice<UInt8> {
    bytes[Int(offsets[index])..<Int(offsets[index + 1])]
  }

  func isEmpty(at index: Int) -> Bool { offsets[index] == offsets[index + 1] }

  /// Fills the strings from rows that come in order of device id. A device with no row gets an empty string.
  struct Builder {
    private let devices: [Device.ID]
    private var strings = DeviceStrings()

    init(for devices: [Device.ID], bytesForEach: Int) {
      self.devices = devices
      strings.bytes.reserveCapacity(devices.count * bytesForEach)
      strings.offsets.reserveCapacity(devices.count + 1)
    }

    /// Lets `write` append a device's string. It is not called for a device that is not in the batch.
    mutating func add(for device: Device.ID, _ write: (_ index: Int, inout Bytes) throws -> Void) rethrows {
      while nextIndex < devices.count, devices[nextIndex] < device { endString() }
      guard nextIndex < devices.count, devices[nextIndex] == device else { return }
      try write(nextIndex, &strings.bytes)
      endString()
    }

    mutating func finish() -> DeviceStrings {
      while nextIndex < devices.count { endString() }
      return strings
    }

    private var nextIndex: Int { strings.offsets.count - 1 }

    private mutating func endString() {
      strings.offsets.append(Int32(clamping: strings.bytes.count))
    }
  }
}

/// A leased batch, with all that sending it takes.
package struct Claim: Sendable {
  package let lease: Lease
  package let channel: Channel.ID
  package let size: BatchSize
  package let revision: Revision
  /// The alert's public id.
  package let alertID: String
  package let claimedAt: Instant
  package let devices: [Device.ID]
  package internal(set) var outcomes: BatchOutcomes
  /// The tokens of the pending pushes.
  package internal(set) var tokens = DeviceStrings()
  /// The languages in the batch, and each device's place among them.
  package internal(set) var languages: [String?] = [nil]
  package internal(set) var languageOf: [UInt16] = []
  /// The line that ends each device's own push. Nil if all get the same.
  package internal(set) var postscripts: DeviceStrings?
  /// The devices that have an emergency waiting. Empty unless the revision is routine.
  package internal(set) var yielding: Set<Device.ID> = []
}

/// All that a node has to tell and to ask, for one transaction.
package struct LedgerRequest: Sendable {
  let node: NodeID
  package var reports: [BatchReport] = []
  package var demands: [Demand] = []
  /// The channels that have nothing in hand, and take whatever waits for them.
  package var idleChannels: [Channel.ID] = []
  /// The batches that the node still holds once the reports are in.
  package var held: Set<Lease> = []
  /// Whether their leases are to be renewed.
  package var renews = false

  package init(node: NodeID) {
    self.node = node
  }

  package var asksForWork: Bool { !demands.isEmpty || !idleChannels.isEmpty }

  func demand(on channel: Channel.ID, for size: BatchSize) -> Demand? {
    if let stated = demands.first(where: { $0.channel == channel && $0.size == size }) { return stated }
    guard idleChannels.contains(channel) else { return nil }
    return Demand(channel: channel, size: size, room: Priority.allCases.map { _ in Demand.leastLookahead })
  }
}

package struct LedgerReply: Sendable {
  package var claims: [Claim] = []
  /// The lanes that were asked for, and in which batches are left.
  package var waiting: [WaitingLane] = []
  /// Held batches whose revision was cancelled or replaced.
  package var revoked: [Batch.ID] = []
  /// Leases that are no longer this node's.
  package var lost: [Lease] = []
}
