import TocsinDatabase
import TocsinFormats
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Takes one outlet's messages from the queue, hands them to its transport, and records what came of each.
package final class Courier: Sendable {
  private struct State {
    var underWay = 0
    /// The uptime until which a server that is down is left alone.
    var pausedUntil = 0.0
    var isFailing = false
    /// How many messages may be under way. It starts at one, grows with each that is taken, and halves when the server
    /// turns one away, so it settles at what a server allows one sender.
    var window = 1
  }

  private static let pollInterval = 0.25
  private static let pauseAfterOutage = 1.0

  private let transport: any OutletTransport
  private let database: AppDatabase
  private let log: Log
  private let state = Mutex(State())
  private let loop = Mutex<Task<Void, Never>?>(nil)
  private let (prompts, prompt) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))

  /// It starts at once.
  package init(_ transport: any OutletTransport, database: AppDatabase, log: Log) {
    self.transport = transport
    self.database = database
    self.log = log
    let started = Task { await run() }
    loop.withLock { $0 = started }
  }

  /// Takes no more messages, and waits up to `grace` seconds until those under way are recorded. Otherwise the next
  /// start would send them again.
  package func stop(grace: Double) async {
    let deadline = SystemClock().uptime + grace
    prompt.finish()
    await loop.withLock { exchange(&$0, with: nil) }?.value
    while state.withLock({ $0.underWay > 0 }), SystemClock().uptime < deadline {
      try? await Task.sleep(for: .milliseconds(10))
    }
  }

  /// A lease outlasts a try, with as much again for the writes before and after it.
  private var leaseLength: Double { 2 * transport.timeout }

  private func run() async {
    let poller = Task { [prompt] in
      repeat {
        prompt.yield()
      } while (try? await Task.sleep(for: .seconds(Self.pollInterval))) != nil
    }
    defer { poller.cancel() }
    for await _ in prompts {
      do {
        try await startDueMessages()
      } catch DatabaseError.unavailable {
        // The server's status already says so, and the next prompt tries again.
      } catch {
        log.error("Messages cannot be taken from the queue", ["outlet": transport.outlet.name, "reason": "\(error)"])
      }
    }
  }

  private func startDueMessages() async throws {
    let leasedAt = SystemClock().uptime
    let room = state.withLock { leasedAt < $0.pausedUntil ? 0 : $0.window - $0.underWay }
    guard room > 0,
      try await database.read(.urgent, { [transport] in try $0.outgoing.hasDueMessages(on: transport.outlet) })
    else {
      return
    }
    let messages = try await database.write { [self] transaction in
      let work = BackgroundWork.upkeep("the queue of \(transport.outlet.name)")
      return try transaction.faults.attempt(work) { try lease(upTo: room, in: transaction) }.value ?? []
    }
    state.withLock { $0.underWay += messages.count }
    for message in messages {
      Task {
        await deliver(message, leaseEnd: leasedAt + leaseLength)
        state.withLock { $0.underWay -= 1 }
        prompt.yield()
      }
    }
  }

  private func lease(upTo count: Int, in transaction: AppTransaction) throws -> [LeasedMessage] {
    try transaction.outgoing.lease(on: transport.outlet, upTo: count, lasting: leaseLength) { message in
      try transport.prepare(&message, in: transaction)
    }
  }

  private func deliver(_ leased: LeasedMessage, leaseEnd: Double) async {
    // After a freeze, another node may have sent this message and a newer one.
    guard SystemClock().uptime + transport.timeout < leaseEnd else { return }
    let handover = await transport.send(leased.message)
    note(handover)
    // A try that is not recorded is made again, so an outage of the store is waited out while the lease lasts.
    while true {
      do {
        return try await database.write { [transport] transaction in
          _ = try transaction.faults.attempt(.upkeep("the outcomes of \(transport.outlet.name)")) {
            try transaction.outgoing.settle(
              leased, as: handover, longestWaitAfterRefusal: transport.longestWaitAfterRefusal)
          }
        }
      } catch DatabaseError.unavailable where SystemClock().uptime < leaseEnd {
        try? await Task.sleep(for: .milliseconds(500))
      } catch {
        return log.error("A try cannot be recorded", ["outlet": transport.outlet.name, "reason": "\(error)"])
      }
    }
  }

  /// Pauses after an outage, and logs the first failure of a series.
  private func note(_ handover: Handover) {
    var failure: String?
    var pause = 0.0
    switch handover {
    case .accepted:
      break
    case .refused(let reason), .rejected(let reason):
      failure = reason
    case .unavailable(let reason):
      failure = reason
      pause = Self.pauseAfterOutage
    }
    database.installation.outages.note(transport.outlet, isDown: pause > 0)
    let wasFailing = state.withLock { [failure, pause, transport] state in
      state.window = pause > 0 ? max(1, state.window / 2) : min(transport.concurrency, state.window + 1)
      state.pausedUntil = SystemClock().uptime + pause
      return exchange(&state.isFailing, with: failure != nil)
    }
    if let failure, !wasFailing {
      log.warning("A message could not be sent", ["outlet": transport.outlet.name, "reason": failure])
    }
  }
}
