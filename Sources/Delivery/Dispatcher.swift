import Alerts
import Providers
import TocsinFormats
import TocsinSupport

/// Moves batches from the ledger through the carriers, and their outcomes back.
///
/// It has no thread, socket or timer of its own. It is driven by `tick`, `wake`, verdicts and the ledger's replies, all
/// on one thread, which is how the simulation runs it unchanged.
package final class Dispatcher {
  /// Runs a request in one transaction, and calls back later on the dispatcher's thread.
  package typealias Ledger = (LedgerRequest, @escaping (Result<LedgerReply, any Error>) -> Void) -> Void

  /// Sending pauses while this many pushes are unrecorded, which bounds what a crash repeats.
  package static let unrecordedLimit = 20_000
  /// How often `tick` is to be called, and how often the store is asked for work unprompted.
  package static let tickInterval = 0.05
  private static let pollInterval = 0.25
  /// Seconds without a tick that show that the process was frozen.
  private static let longestGap = 2.0

  private let node: Int64
  private let lines: [Line]
  private let shared: Line.Shared
  private let ledger: Ledger
  private let clock: any TimeSource
  private let log: Log
  private var isExchanging = false, isPrompted = true, isAdvancing = false
  private var polledAt = 0.0, flushedAt = 0.0, renewedAt: Double, retryAt = 0.0
  /// Why the last exchange with the ledger failed, if it did.
  private(set) var ledgerFailure: String?
  private var advancedAt: Double
  /// When the process woke from a freeze, until the store has said which of the batches in hand may still be sent.
  private var thawedAt: Double?
  private var drain: (deadline: Double, then: (() -> Void)?)?

  package init(
    carriers: [(Channel, any Carrier)], ledger: @escaping Ledger, clock: any TimeSource, random: SeededRandom, log: Log
  ) {
    var random = random
    (node, self.ledger, self.clock, self.log) = (.random(in: 1...Int64.max, using: &random), ledger, clock, log)
    let shared = Line.Shared(random: random)
    (self.shared, renewedAt) = (shared, clock.uptime)
    advancedAt = clock.uptime
    lines = carriers.map { Line($0, carrier: $1, shared: shared, clock: clock) }
    for line in lines { line.onChange = { [weak self] in self?.advance() } }
  }

  /// The queue has changed.
  package func wake() {
    for line in lines { line.expected = [5, 5] }
    isPrompted = true
    advance()
  }

  package func tick() {
    for line in lines { line.tick() }
    let now = clock.uptime
    if let drain, now > drain.deadline { for line in lines { line.carrier.close() } }
    guard now - polledAt >= Self.pollInterval else { return advance() }
    polledAt = now
    wake()
  }

  /// Sends nothing more, waits up to `grace` seconds for answers, records them and gives every batch back.
  package func drain(grace: Double, then: @escaping () -> Void) {
    drain = (clock.uptime + grace, then)
    for line in lines { for work in line.works { line.stop(work, as: .pending) } }
    wake()
  }

  package var status: [ChannelStatus] {
    lines.map { line in
      let condition = line.carrier.condition
      return ChannelStatus(
        channel: line.channel, connections: condition.connections, trouble: condition.trouble, failure: line.failure,
        lastError: condition.lastError, warning: line.warning.flatMap { clock.now < $0.at + 3600 ? $0.text : nil },
        totals: line.totals)
    }
  }

  private func advance() {
    // Flushing a carrier can close a connection, and that calls back here.
    guard !isAdvancing else { return }
    isAdvancing = true
    defer { isAdvancing = false }
    let now = clock.uptime
    if now - advancedAt > Self.longestGap {
      thawedAt = now
      isPrompted = true
    }
    advancedAt = now
    // Leases that could not be renewed may be another node's by now, or before a push that left now would land.
    let holdsLeases = now - renewedAt < Lease.length - Lease.margin
    if holdsLeases, thawedAt == nil { for line in lines { line.send() } }
    guard !isExchanging else { return }
    if let drain, lines.allSatisfy(\.isEmpty) || now > drain.deadline + 5 {
      for line in lines { line.carrier.close() }
      self.drain?.then = nil
      drain.then?()
    } else if now >= retryAt {
      exchangeIfDue(at: now)
    }
  }

  /// Outcomes wait for the next claim while the wire is busy, so that one commit serves several batches.
  private func exchangeIfDue(at now: Double) {
    let hasNews = lines.contains { line in
      !line.closed.isEmpty && (line.totals.inFlight == 0 || line.closed.contains { $0.work.claim.isSmall })
    }
    let wishes = drain == nil ? lines.map { $0.demands() } : []
    guard isPrompted || hasNews || wishes.contains(where: \.isLow) || isNearLimit else { return }
    let renews = thawedAt != nil || now - renewedAt >= Lease.renewal
    var request = LedgerRequest(node: node, demands: wishes.flatMap(\.all), renews: renews)
    var entries: [Entry] = []
    for line in lines {
      let open = line.works.filter { !$0.isLost }
      request.held.formUnion(open.lazy.map(\.claim.lease))
      entries += line.closed.map { Entry($0.work, on: line, releaseAfter: $0.releaseAfter) }
      if isNearLimit || request.renews || now - flushedAt >= Self.pollInterval {
        entries += open.filter { $0.unreported > 0 }.map { Entry($0, on: line, releaseAfter: nil) }
      }
    }
    if entries.contains(where: { $0.report.releaseAfter == nil }) { flushedAt = now }
    request.reports = entries.map(\.report)
    isPrompted = false
    if request.held.isEmpty {
      renewedAt = now
      thawedAt = nil
    }
    guard !request.reports.isEmpty || !request.demands.isEmpty || !request.held.isEmpty else { return }
    // An empty answer shows that nothing waits, for those priorities that had room.
    for demand in request.demands {
      line(demand.channel)?.expected[demand.isSmall ? 1 : 0] = demand.room.lastIndex { $0 <= 0 } ?? -1
    }
    isExchanging = true
    ledger(request) { [self] result in
      isExchanging = false
      switch result {
      case .success(let reply):
        if renews { renewedAt = now }
        if let thawed = thawedAt, thawed <= now { thawedAt = nil }
        ledgerFailure = nil
        apply(reply, to: entries)
      case .failure(let error):
        if ledgerFailure == nil { log.error("Outcomes cannot be recorded", ["reason": "\(error)"]) }
        ledgerFailure = "\(error)"
        isPrompted = true
        retryAt = clock.uptime + 0.5
      }
      advance()
    }
  }

  /// Whether answers that are not yet recorded take up much of the bound.
  private var isNearLimit: Bool {
    let answered = shared.unrecorded - lines.reduce(0) { $0 + $1.totals.inFlight }
    return shared.unrecorded > Self.unrecordedLimit * 3 / 4 && answered >= 500
  }

  private func line(_ channel: Int64) -> Line? { lines.first { $0.channel.id == channel } }

  private func apply(_ reply: LedgerReply, to entries: [Entry]) {
    for entry in entries {
      entry.work.unreported -= entry.answers
      entry.work.retirements.removeFirst(entry.retirements)
      shared.unrecorded -= entry.answers
    }
    let (lost, revoked) = (Set(reply.lost), Set(reply.revoked))
    for line in lines {
      line.closed.removeFirst(entries.count { $0.line === line && $0.report.releaseAfter != nil })
      for work in lost.isEmpty && revoked.isEmpty ? [] : line.works {
        if lost.contains(work.claim.lease) { work.isLost = true }
        if work.isLost || revoked.contains(work.claim.lease.batch) { line.stop(work, as: .cancelled) }
      }
    }
    for claim in reply.claims {
      guard let line = line(claim.channel) else { continue }
      let size = claim.isSmall ? 1 : 0
      line.expected[size] = max(line.expected[size], claim.revision.priority.rawValue)
      line.adopt(claim)
    }
    if drain != nil { for line in lines { for work in line.works { line.stop(work, as: .pending) } } }
  }
}

/// A report, and what to take off the books once it is on disk.
private struct Entry {
  let work: Work, line: Line
  let report: Report
  let answers: Int, retirements: Int

  init(_ work: Work, on line: Line, releaseAfter: Double?) {
    // The first few unknown tokens do not yet show whether the fault is theirs, so they wait for the batch to end.
    let ready = work.retirements.prefix { $0.state == .gone || releaseAfter != nil }
    (self.work, self.line, answers, retirements) = (work, line, work.unreported, ready.count)
    let believed = ready.filter { $0.state == .gone || !work.flow.looksMisconfigured }
    report = Report(lease: work.claim.lease, sheet: work.sheet, retirements: believed, releaseAfter: releaseAfter)
  }
}
