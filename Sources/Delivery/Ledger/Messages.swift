import Alerts
import TocsinSupport

/// A node's hold on a batch. Every write names the generation, so a node that has lost its lease changes nothing.
package struct Lease: Hashable, Sendable {
  /// Seconds that a lease lasts, and after which it is renewed.
  package static let length = 10.0, renewal = 3.0
  /// Seconds before a lease ends in which nothing more is sent under it.
  static let margin = 2.0

  let batch: Int64
  let generation: Int64
}

/// A token that a provider called dead.
struct Retirement: Sendable {
  let device: Int64
  let token: Bytes
  let state: Device.State
  let since: Instant
}

/// What has become of a batch's pushes so far.
struct Report: Sendable {
  let lease: Lease
  let sheet: Sheet
  let retirements: [Retirement]
  /// Gives the batch back, to be claimed again after so many seconds. Nil keeps it.
  let releaseAfter: Double?
}

/// How many more pushes of each priority, from 0 to 5, a channel wants. Each one that it gets counts against its own
/// priority and all below.
struct Demand: Sendable {
  let channel: Int64
  let isSmall: Bool
  var room: [Int]
}

/// A leased batch, with all that sending it takes.
struct Claim: Sendable {
  let lease: Lease
  let channel: Int64
  let isSmall: Bool
  let revision: Revision
  let alertID: String
  let claimedAt: Instant
  let devices: [Int64]
  var sheet: Sheet
  /// The tokens of the pending pushes end to end, and where each device's starts. The last offset is the end.
  var tokens = Bytes(), offsets: [Int32] = []
  /// The languages in the batch, and each device's place among them.
  var languages: [String?] = [nil], languageOf: [UInt16] = []
  /// The lines that end each device's own push, laid out like the tokens. Empty if all get the same.
  var postscripts = Bytes(), postscriptOffsets: [Int32] = []
  /// The devices that have an emergency waiting. Empty unless the revision is routine.
  var yielding: Set<Int64> = []
}

/// All that a node has to tell and to ask, for one transaction.
package struct LedgerRequest: Sendable {
  let node: Int64
  var reports: [Report] = []
  var demands: [Demand] = []
  /// The batches that the node still holds once the reports are in.
  var held: Set<Lease> = []
  var renews = false
}

package struct LedgerReply: Sendable {
  var claims: [Claim] = []
  /// Held batches whose revision was cancelled or replaced.
  var revoked: [Int64] = []
  /// Leases that are no longer this node's.
  var lost: [Lease] = []
}
