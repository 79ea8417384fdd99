import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// One channel's batches in hand, on their way through its transport.
final class ChannelSender {
  /// What the senders of one node have in common.
  final class Shared {
    @exclusivity(unchecked) var unrecorded: UnrecordedPushes
    var random: SeededRandom

    init(unrecordedLimit: Int, random: SeededRandom) {
      unrecorded = UnrecordedPushes(bound: unrecordedLimit)
      self.random = random
    }
  }

  /// A batch that is done with here, until the ledger has its last report.
  struct ClosedBatch {
    let batch: ActiveBatch
    /// Seconds until its first retry is due.
    let releaseAfter: Double
  }

  // A few streams are kept for small urgent alerts.
  private static let mostExpressStreams = 8
  private static let streamsForEachExpress = 25

  let channel: Channel
  let transport: any Transport
  let clock: any TimeSource
  let shared: Shared
  /// Called when there may be something to send or to record.
  var onChange: () -> Void = {}
  @exclusivity(unchecked) var totals = PushTotals()
  @exclusivity(unchecked) var symptoms = ChannelSymptoms()
  var closed: [ClosedBatch] = []
  /// The highest priority at which the store may have batches of each size for this channel. None if it has none.
  var expected: [BatchSize: Priority] = [:]
  @exclusivity(unchecked) private(set) var slots: [ActiveBatch?] = []
  private var vacantSlots: [Int] = []
  private var queues: [RevisionQueue.Key: RevisionQueue] = [:]
  private var lanes = Lanes()

  init(_ channel: Channel, transport: any Transport, shared: Shared, clock: any TimeSource) {
    self.channel = channel
    self.transport = transport
    self.shared = shared
    self.clock = clock
    transport.delegate = self
    if channel.isDefault { transport.wake() }
  }

  /// A queue and its batches hold each other.
  deinit {
    for queue in queues.values {
      queue.sendable = Deque()
    }
  }

  var batches: [ActiveBatch] { slots.compactMap { $0 } }
  var isEmpty: Bool { slots.count == vacantSlots.count && closed.isEmpty }

  /// Whether it has nothing in hand and expects nothing.
  var isIdle: Bool { isEmpty && expected.isEmpty }

  /// Outcomes of large batches wait for the next claim while the wire is busy, so that one commit serves several.
  var hasOutcomesToRecord: Bool {
    guard !closed.isEmpty else { return false }
    return totals.inFlight == 0 || closed.contains { $0.batch.claim.size == .small }
  }

  var status: ChannelStatus {
    let condition = transport.condition
    return ChannelStatus(
      channel: channel, connections: condition.connections, trouble: condition.trouble,
      failure: symptoms.failure(at: clock.now), lastError: condition.lastError,
      warning: symptoms.warning(at: clock.now),
      totals: totals)
  }

  func expectAnything() {
    for size in BatchSize.allCases {
      expected[size] = .emergency
    }
  }

  func expect(_ lane: WaitingLane) {
    expected[lane.size] = max(expected[lane.size] ?? lane.priority, lane.priority)
  }

  // MARK: Taking batches on

  func adopt(_ claim: Claim) {
    let priority = claim.revision.priority
    let key = RevisionQueue.Key(claim)
    let queue = queues[key] ?? RevisionQueue(claim)
    queues[key] = queue
    queue.batchesInHand += 1
    let batch = ActiveBatch(claim, in: queue, slot: takeSlot(), transport: transport)
    if claim.revision.number > 1 || priority.isUrgent { settleOrder(withNew: batch) }
    slots[batch.slot] = batch
    transport.wake()
    if claim.revision.expiresAt <= clock.now {
      stop(batch, as: .expired)
    } else if batch.ready.isEmpty {
      closeIfIdle(batch)
    } else {
      lanes.offer(batch)
    }
  }

  private func takeSlot() -> Int {
    if let vacant = vacantSlots.popLast() { return vacant }
    slots.append(nil)
    return slots.count - 1
  }

  /// No older revision may land after the new batch, and no routine push may displace it if it is urgent.
  private func settleOrder(withNew batch: ActiveBatch) {
    let revision = batch.claim.revision
    for other in batches {
      if other.claim.revision.alert == revision.alert, other.queue.revision < revision.id {
        // The store decides when a repeat takes the place of an older batch.
        if !revision.scope.isRepeat { stop(other, as: .cancelled) }
        batch.wait(for: other)
      } else if revision.priority.isUrgent, other.queue.priority.isRoutine, other.overlaps(batch) {
        other.yielding.formUnion(Set(other.claim.devices).intersection(batch.claim.devices))
      }
    }
  }

  // MARK: Sending

  /// Fills the free streams, as far as the bound on unrecorded pushes allows.
  func send() {
    guard lanes.highestPriority != nil else { return }
    var freeStreams = transport.freeStreams
    let expressStreams = min(Self.mostExpressStreams, transport.streamLimit / Self.streamsForEachExpress)
    var hasSent = false
    while freeStreams > 0, let highest = lanes.highestPriority {
      let commonRoom = min(freeStreams - expressStreams, shared.unrecorded.room(at: highest))
      guard let queue = lanes.next(expressOnly: commonRoom <= 0) else { break }
      let room = queue.isExpress ? min(freeStreams, shared.unrecorded.roomForExpress(at: queue.priority)) : commonRoom
      let sent = queue.sendable.first?.send(upTo: min(room, Lanes.turnLength)) ?? 0
      let isSpent = queue.sendable.first?.ready.isEmpty ?? true
      if isSpent { queue.sendable.popFirst() }
      lanes.charge(queue, pushes: sent)
      freeStreams -= sent
      shared.unrecorded.inFlight += sent
      totals.inFlight += sent
      if sent > 0 { hasSent = true }
      guard sent > 0 || isSpent else { break }
    }
    if hasSent { transport.flush() }
  }

  func makeReady(_ indices: [Int32], of batch: ActiveBatch) {
    guard !indices.isEmpty else { return }
    if batch.ready.isEmpty { lanes.offer(batch) }
    batch.ready += indices
  }

  /// Starts the retries that are due, and ends what has expired.
  func tick() {
    transport.tick()
    let now = clock.now
    let uptime = clock.uptime
    let isAvailable = transport.isAvailable
    for batch in batches {
      if batch.claim.revision.expiresAt <= now {
        stop(batch, as: .expired)
      } else if !isAvailable, batch.inFlight == 0 {
        stop(batch, as: .pending)
      } else {
        makeReady(batch.takeDue(at: uptime), of: batch)
      }
    }
  }

  // MARK: Ending batches

  /// Sends no more of a batch. What is not in flight ends as `outcome`, where `pending` gives it back to the store.
  func stop(_ batch: ActiveBatch, as outcome: Outcome) {
    if batch.ending == nil || batch.ending == .pending { batch.ending = outcome }
    batch.dropUnsent()
    closeIfIdle(batch)
  }

  func giveAllBack() {
    for batch in batches {
      stop(batch, as: .pending)
    }
  }

  func closeIfIdle(_ batch: ActiveBatch) {
    guard batch.isIdle, slots[batch.slot] === batch else { return }
    slots[batch.slot] = nil
    vacantSlots.append(batch.slot)
    batch.queue.batchesInHand -= 1
    if batch.queue.batchesInHand == 0 {
      queues[RevisionQueue.Key(batch.claim)] = nil
      // A stopped batch can still stand there, and it holds its queue in turn.
      batch.queue.sendable = Deque()
    }
    if let ending = batch.ending { batch.outcomes.endPending(as: ending) }
    let firstRetry = batch.retries.map(\.due).min() ?? 0
    closed.append(ClosedBatch(batch: batch, releaseAfter: max(0, firstRetry - clock.uptime)))
  }
}
