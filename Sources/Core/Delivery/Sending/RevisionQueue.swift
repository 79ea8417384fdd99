import TocsinModel
import TocsinStore
import TocsinSupport

/// One revision's batches in hand on one channel. It is what takes turns in a lane.
final class RevisionQueue {
  /// A revision's small batches, such as that of someone who walks into its area, do not queue behind its large ones.
  struct Key: Hashable {
    let revision: Revision.ID
    let size: BatchSize

    init(_ claim: Claim) {
      revision = claim.revision.id
      size = claim.size
    }
  }

  /// Answers of one kind that show a pattern.
  private static let telltaleCount = 20
  private static let unknownTokensForEachAccepted = 9

  let revision: Revision.ID
  let priority: Priority
  let size: BatchSize
  /// Its batches with pushes ready, in order. One that has none left is dropped when its turn comes.
  @exclusivity(unchecked) var sendable = Deque<ActiveBatch>()
  @exclusivity(unchecked) var isInLane = false
  var batchesInHand = 0
  @exclusivity(unchecked) var accepted = 0
  /// Pushes whose token the provider did not know.
  var unknownTokens = 0
  /// Pushes whose message the provider refused.
  var badMessages = 0

  init(_ claim: Claim) {
    revision = claim.revision.id
    priority = claim.revision.priority
    size = claim.size
  }

  /// Whether it is small and urgent, so that it never waits for a large alert.
  var isExpress: Bool { size == .small && priority.isUrgent }

  /// Whether so many tokens are unknown that the topic or the environment must be at fault, and not the devices.
  var looksMisconfigured: Bool {
    unknownTokens >= Self.telltaleCount && unknownTokens > accepted * Self.unknownTokensForEachAccepted
  }

  /// Whether every answer blames the message, so that sending the rest would only anger the provider.
  var isHopeless: Bool { badMessages >= Self.telltaleCount && accepted == 0 }
}
