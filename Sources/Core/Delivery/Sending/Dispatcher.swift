import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// A channel with the transport that its pushes leave by.
package struct ChannelTransport {
  package let channel: Channel
  package let transport: any Transport

  package init(_ channel: Channel, _ transport: any Transport) {
    self.channel = channel
    self.transport = transport
  }
}

/// Moves batches from the ledger through the transports, and their outcomes back.
///
/// It has no thread, socket or timer of its own. It is driven by `tick`, `wake`, verdicts and the ledger's replies, all
/// on one thread, which is how the simulation runs it unchanged.
package final class Dispatcher {
  /// Runs a request in one transaction, and calls back later on the dispatcher's thread.
  package typealias LedgerCall = (LedgerRequest, @escaping (Result<LedgerReply, any Error>) -> Void) -> Void

  private struct Drain {
    /// The uptime until which answers are waited for.
    let deadline: Double
    var finish: (() -> Void)?
  }

  /// The bound on `UnrecordedPushes`, unless it is set.
  package static let usualUnrecordedLimit = 20_000

  // All of these are seconds.
  /// How often `tick` is to be called.
  package static let tickInterval = 0.05
  /// How often the store is asked for work unprompted.
  private static let pollInterval = 0.25
  /// A longer time without a tick shows that the process was frozen.
  private static let longestGap = 2.0
  private static let leaseRenewalInterval = 3.0
  /// No push leaves this close to the end of its lease, so that it lands before another node takes over.
  private static let leaseMargin = 2.0
  private static let pauseAfterLedgerFailure = 0.5
  /// How long after a drain's deadline the last outcomes may take to be recorded.
  private static let lastRecordingTime = 5.0

  private let node: NodeID
  private let senders: [ChannelSender]
  private let sendersByChannel: [Channel.ID: ChannelSender]
  /// The senders that are not idle. Only these are looked at with each event, so an idle channel costs next to nothing.
  private var busySenders: [ChannelSender] = []
  private let shared: ChannelSender.Shared
  private let callLedger: LedgerCall
  private let clock: any TimeSource
  private let log: Log

  private var isExchanging = false
  /// Whether something has asked for an exchange with the ledger.
  private var isPrompted = true
  /// Whether the next exchange is to ask for the work of every channel.
  private var isSurveyDue = true
  private var isAdvancing = false
  private var drain: Drain?
  /// Why the last exchange with the ledger failed, if it did.
  private(set) var ledgerFailure: String?

  // All of these are uptimes.
  private var polledAt = 0.0
  private var progressReportedAt = 0.0
  private var renewedAt: Double
  private var retryAt = 0.0
  private var advancedAt: Double
  /// When the process woke from a freeze, until the store has said which of the batches in hand may still be sent.
  private var thawedAt: Double?

  package init(
    transports: [ChannelTransport], ledger: @escaping LedgerCall, unrecordedLimit: Int = usualUnrecordedLimit,
    clock: any TimeSource, random: SeededRandom, log: Log
  ) {
    var random = random
    node = NodeID(using: &random)
    callLedger = ledger
    self.clock = clock
    self.log = log
    renewedAt = clock.uptime
    advancedAt = clock.uptime
    let shared = ChannelSender.Shared(unrecordedLimit: unrecordedLimit, random: random)
    self.shared = shared
    senders = transports.map { ChannelSender($0.channel, transport: $0.transport, shared: shared, clock: clock) }
    sendersByChannel = Dictionary(senders.map { ($0.channel.id, $0) }) { first, _ in first }
    for sender in senders {
      sender.onChange = { [weak self, unowned sender] in self?.advance([sender]) }
    }
  }

  package var status: [ChannelStatus] { senders.map(\.status) }

  var transports: [ChannelTransport] { senders.map { ChannelTransport($0.channel, $0.transport) } }

  /// Tells the dispatcher that the queue has changed.
  package func wake() {
    isSurveyDue = true
    isPrompted = true
    advance()
  }

  package func tick() {
    let now = clock.uptime
    let isPollDue = now - polledAt >= Self.pollInterval
    // An idle channel has only its connections to look after, and there can be hundreds of them.
    for sender in isPollDue ? senders : busySenders { sender.tick() }
    if let drain, now > drain.deadline { closeTransports() }
    guard isPollDue else { return advance() }
    polledAt = now
    wake()
  }

  /// Sends nothing more, waits up to `grace` seconds for answers, records them and gives every batch back.
  package func drain(grace: Double, then finish: @escaping () -> Void) {
    drain = Drain(deadline: clock.uptime + grace, finish: finish)
    for sender in senders { sender.giveAllBack() }
    wake()
  }

  private func closeTransports() {
    for sender in senders { sender.transport.close() }
  }

  /// Where room is short, it goes first to the channels whose providers answer soonest.
  private func advance() {
    if shared.unrecorded.isTight { busySenders.sort { $0.totals.inFlight < $1.totals.inFlight } }
    advance(busySenders)
  }

  /// - Parameter changed: The senders that may have something to send, to record or to ask for.
  private func advance(_ changed: [ChannelSender]) {
    // Flushing a transport can close a connection, and that calls back here.
    guard !isAdvancing else { return }
    isAdvancing = true
    defer { isAdvancing = false }

    let now = clock.uptime
    if now - advancedAt > Self.longestGap {
      thawedAt = now
      isPrompted = true
    }
    advancedAt = now
    let holdsLeases = now - renewedAt < Lease.length - Self.leaseMargin
    if holdsLeases, thawedAt == nil {
      for sender in changed { sender.send() }
    }
    guard !isExchanging else { return }
    if let drain, busySenders.allSatisfy(\.isEmpty) || now > drain.deadline + Self.lastRecordingTime {
      closeTransports()
      self.drain?.finish = nil
      drain.finish?()
    } else if now >= retryAt, isExchangeDue(for: changed) {
      prepareExchange(at: now)
    }
  }

  // MARK: The exchange with the ledger

  private func isExchangeDue(for changed: [ChannelSender]) -> Bool {
    if isPrompted || shared.unrecorded.areAnswersWorthRecording { return true }
    return changed.contains { $0.hasOutcomesToRecord || (drain == nil && $0.wishes().isRunningLow) }
  }

  private func askForWork(in request: inout LedgerRequest) {
    if isSurveyDue {
      isSurveyDue = false
      busySenders.removeAll(where: \.isIdle)
      for sender in busySenders { sender.expectAnything() }
      request.idleChannels = senders.filter { $0.isIdle && $0.transport.isAvailable }.map(\.channel.id)
    }
    request.demands = busySenders.flatMap { $0.wishes().demands }
  }

  private func prepareExchange(at now: Double) {
    isPrompted = false
    var request = LedgerRequest(node: node)
    if drain == nil { askForWork(in: &request) }
    request.renews = thawedAt != nil || now - renewedAt >= Self.leaseRenewalInterval
    let reportsProgress =
      shared.unrecorded.areAnswersWorthRecording || request.renews || now - progressReportedAt >= Self.pollInterval
    var reports: [PendingReport] = []
    for sender in busySenders {
      let held = sender.batches.filter { !$0.isLost }
      request.held.formUnion(held.lazy.map(\.claim.lease))
      reports += sender.closed.map { PendingReport($0.batch, of: sender, releaseAfter: $0.releaseAfter) }
      for batch in held where reportsProgress && batch.unreported > 0 {
        reports.append(PendingReport(batch, of: sender, releaseAfter: nil))
        progressReportedAt = now
      }
    }
    request.reports = reports.map(\.report)
    if request.held.isEmpty {
      renewedAt = now
      thawedAt = nil
    }
    guard !request.reports.isEmpty || request.asksForWork || !request.held.isEmpty else { return }
    exchange(request, carrying: reports, at: now)
  }

  private func exchange(_ request: LedgerRequest, carrying reports: [PendingReport], at now: Double) {
    // An empty answer shows that nothing waits, for those priorities that had room.
    for demand in request.demands {
      sendersByChannel[demand.channel]?.expected[demand.size] = demand.highestPriorityWithoutRoom
    }
    isExchanging = true
    callLedger(request) { [self, renews = request.renews] result in
      isExchanging = false
      switch result {
      case .success(let reply):
        if renews { renewedAt = now }
        if let thawed = thawedAt, thawed <= now { thawedAt = nil }
        ledgerFailure = nil
        markRecorded(reports)
        apply(reply)
      case .failure(let error):
        if ledgerFailure == nil { log.error("Outcomes cannot be recorded", ["reason": "\(error)"]) }
        ledgerFailure = "\(error)"
        isPrompted = true
        retryAt = clock.uptime + Self.pauseAfterLedgerFailure
      }
      advance()
    }
  }

  private func markRecorded(_ reports: [PendingReport]) {
    for report in reports {
      report.markRecorded()
      shared.unrecorded.answered -= report.answers
    }
    for final in Dictionary(grouping: reports.filter(\.isFinal), by: \.sender.channel.id).values {
      final.first?.sender.closed.removeFirst(final.count)
    }
  }

  private func apply(_ reply: LedgerReply) {
    if !reply.lost.isEmpty || !reply.revoked.isEmpty {
      stopBatches(lost: Set(reply.lost), revoked: Set(reply.revoked))
    }
    for claim in reply.claims {
      busySender(of: claim.channel)?.adopt(claim)
    }
    for lane in reply.waiting {
      busySender(of: lane.channel)?.expect(lane)
    }
    busySenders.removeAll(where: \.isIdle)
    guard drain != nil else { return }
    for sender in busySenders { sender.giveAllBack() }
  }

  /// The sender of a channel, which counts as busy from now on.
  private func busySender(of channel: Channel.ID) -> ChannelSender? {
    guard let sender = sendersByChannel[channel] else { return nil }
    if !busySenders.contains(where: { $0 === sender }) { busySenders.append(sender) }
    return sender
  }

  private func stopBatches(lost: Set<Lease>, revoked: Set<Batch.ID>) {
    for sender in busySenders {
      for batch in sender.batches {
        let lease = batch.claim.lease
        if lost.contains(lease) { batch.isLost = true }
        if batch.isLost || revoked.contains(lease.batch) { sender.stop(batch, as: .cancelled) }
      }
    }
  }
}
