import Alerts
import Providers
import TocsinFormats
import TocsinSupport

/// One channel's batches in hand, on their way through its carrier.
final class Line: CarrierDelegate {
  let channel: Channel
  let carrier: any Carrier
  /// Called when there may be something to send or to record.
  var onChange: () -> Void = {}
  @exclusivity(unchecked) private(set) var totals = PushTotals()
  /// Batches that are done with here, until the ledger has their last report.
  var closed: [(work: Work, releaseAfter: Double)] = []
  /// The highest priority at which the store may have large batches for it, and small ones. -1 for none.
  var expected = [5, 5]
  var warning: (text: String, at: Instant)?

  /// Pushes that failed for good, through no fault of their token, since the last one that was accepted.
  @exclusivity(unchecked) private var failuresInARow = 0
  private var lastFailure: (reason: String, at: Instant)?
  private static let failuresOfBrokenChannel = 3

  /// Why the provider seems to take nothing, although the carrier is not parked. It holds for an hour.
  var failure: String? {
    guard failuresInARow >= Self.failuresOfBrokenChannel, let lastFailure, clock.now < lastFailure.at + 3600 else {
      return nil
    }
    return "The last \(failuresInARow.grouped) pushes failed, the newest with \(lastFailure.reason)."
  }

  private let clock: any TimeSource
  private let shared: Shared
  @exclusivity(unchecked) private var slots: [Work?] = []
  private var vacant: [Int] = []
  private var flows: [Flow.Key: Flow] = [:]
  private var lanes = Lanes()

  /// What a node's lines have in common.
  final class Shared {
    /// The pushes that a crash would repeat: those sent and not yet recorded.
    @exclusivity(unchecked) var unrecorded = 0
    var random: SeededRandom

    init(random: SeededRandom) { self.random = random }
  }

  init(_ channel: Channel, carrier: any Carrier, shared: Shared, clock: any TimeSource) {
    (self.channel, self.carrier, self.shared, self.clock) = (channel, carrier, shared, clock)
    carrier.delegate = self
    if channel.isDefault { carrier.wake() }
  }

  var works: [Work] { slots.compactMap { $0 } }
  var isEmpty: Bool { slots.count == vacant.count && closed.isEmpty }

  func adopt(_ claim: Claim) {
    let flow = flows[Flow.Key(claim)] ?? Flow(claim)
    flows[Flow.Key(claim)] = flow
    flow.batchesInHand += 1
    if vacant.isEmpty {
      vacant.append(slots.count)
      slots.append(nil)
    }
    let work = Work(claim, in: flow, slot: vacant.removeLast(), carrier: carrier)
    let revision = claim.revision
    for other in revision.number > 1 || revision.priority.isUrgent ? works : [] {
      if other.claim.revision.alert == revision.alert, other.flow.revision < revision.id {
        // The store decides when a repeat takes the place of an older batch.
        if !revision.scope.isRepeat { stop(other, as: .cancelled) }
        work.wait(for: other)
      } else if revision.priority.isUrgent, other.flow.priority.isRoutine, other.claim.overlaps(claim) {
        other.yielding.formUnion(Set(other.claim.devices).intersection(claim.devices))
      }
    }
    slots[work.slot] = work
    carrier.wake()
    guard clock.now < revision.expiresAt else { return stop(work, as: .expired) }
    if work.ready.isEmpty { closeIfIdle(work) } else { lanes.offer(work) }
  }

  /// Fills the free streams, as far as the bound on unrecorded pushes allows.
  func send() {
    var free = carrier.freeStreams
    // A few streams and a part of the bound are kept for small urgent alerts.
    let reserve = min(8, carrier.streamLimit / 25)
    var hasSent = false
    while free > 0, shared.unrecorded < Dispatcher.unrecordedLimit {
      let common = min(free - reserve, Dispatcher.unrecordedLimit - 1000 - shared.unrecorded)
      guard let flow = lanes.next(expressOnly: common <= 0) else { break }
      let room = flow.isExpress ? min(free, Dispatcher.unrecordedLimit - shared.unrecorded) : common
      let sent = flow.sendable.first?.send(upTo: min(room, Lanes.turnLength)) ?? 0
      let isSpent = flow.sendable.first?.ready.isEmpty ?? true
      if isSpent { flow.sendable.popFirst() }
      lanes.charge(flow, pushes: sent)
      (free, hasSent) = (free - sent, hasSent || sent > 0)
      shared.unrecorded += sent
      totals.inFlight += sent
      guard sent > 0 || isSpent else { break }
    }
    if hasSent { carrier.flush() }
  }

  func carrierChanged() { onChange() }

  func push(_ ticket: UInt64, ended verdict: Verdict) {
    guard let work = slots[Int(ticket >> 32)] else { return }
    let index = Int(ticket & 0xFFFF_FFFF)
    work.landed(index)
    work.unreported += 1
    totals.inFlight -= 1
    if case .accepted = verdict {
      work.sheet.set(.accepted, at: index)
      work.flow.accepted += 1
      totals.accepted += 1
      if failuresInARow > 0 { failuresInARow = 0 }
    } else {
      handle(verdict, at: index, of: work)
    }
    if work.inFlight == 0 { closeIfIdle(work) }
  }

  private func handle(_ verdict: Verdict, at index: Int, of work: Work) {
    func fail(_ reason: String, retiring state: Device.State? = nil, since: Instant? = nil) {
      work.fail(index, because: reason)
      totals.failed += 1
      guard let state else { return }
      work.retirements.append(
        Retirement(
          device: work.claim.devices[index], token: Bytes(work.token(at: index)), state: state,
          since: since ?? work.claim.claimedAt))
    }
    switch verdict {
    case .accepted: break
    case .refused:
      work.unreported -= 1
      shared.unrecorded -= 1
      if work.ending == nil { makeReady([Int32(index)], of: work) }
    case .retry(let reason, let inDoubt):
      work.sheet.note(reason, at: index)
      if inDoubt { work.sheet.doubt(index) }
      totals.retried += 1
      let wait = RetryRule.wait(afterTry: work.sheet.tries(at: index), at: work.flow.priority, using: &shared.random)
      if work.ending == nil { work.waiting.append((Int32(index), clock.uptime + wait)) }
    case .gone(let reason, let since): fail(reason, retiring: .gone, since: since)
    case .failed(let reason):
      fail(reason)
      // Some providers take no silent push at all, which says nothing of the others.
      guard !work.claim.revision.content.apple.isBackground else { return }
      failuresInARow += 1
      lastFailure = (reason, clock.now)
    case .unknownToken(let reason):
      fail(reason, retiring: .suspended)
      work.flow.unknownTokens += 1
      guard work.flow.looksMisconfigured else { return }
      let text =
        "Nearly every push gets \(reason), so no device is suspended for it. Check the topic and the environment."
      warning = (text, clock.now)
    case .badMessage(let reason):
      fail(reason)
      work.flow.badMessages += 1
      guard work.flow.isHopeless else { return }
      for other in works where other.flow === work.flow {
        for unsent in exchange(&other.ready, with: []) { other.fail(Int(unsent), because: reason) }
        if other !== work { closeIfIdle(other) }
      }
    }
  }

  private func makeReady(_ indices: [Int32], of work: Work) {
    guard !indices.isEmpty else { return }
    if work.ready.isEmpty { lanes.offer(work) }
    work.ready += indices
  }

  /// Starts the retries that are due and ends what has expired.
  func tick() {
    carrier.tick()
    let (now, uptime, isAvailable) = (clock.now, clock.uptime, carrier.isAvailable)
    for work in works {
      if work.claim.revision.expiresAt <= now {
        stop(work, as: .expired)
      } else if !isAvailable, work.inFlight == 0 {
        stop(work, as: .pending)
      } else {
        makeReady(work.takeDue(at: uptime), of: work)
      }
    }
  }

  /// Sends no more of a batch. What is not in flight ends as `outcome`, where `pending` gives it back to the queue.
  func stop(_ work: Work, as outcome: Outcome) {
    if work.ending == nil || work.ending == .pending { work.ending = outcome }
    (work.ready, work.waiting, work.blocked) = ([], [], [])
    closeIfIdle(work)
  }

  private func closeIfIdle(_ work: Work) {
    guard work.isIdle, slots[work.slot] === work else { return }
    slots[work.slot] = nil
    vacant.append(work.slot)
    work.flow.batchesInHand -= 1
    if work.flow.batchesInHand == 0 { flows[Flow.Key(work.claim)] = nil }
    if let ending = work.ending { work.sheet.endPending(as: ending) }
    closed.append((work, work.waiting.map(\.due).min().map { max(0, $0 - clock.uptime) } ?? 0))
  }
}

extension Claim {
  fileprivate func overlaps(_ other: Claim) -> Bool {
    devices.first ?? 0 <= other.devices.last ?? 0 && other.devices.first ?? 0 <= devices.last ?? 0
  }
}
