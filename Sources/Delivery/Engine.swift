import Alerts
import Providers
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Delivery as it runs in a server: the dispatcher on a loop of its own, and the chores on the store's writer.
package final class Engine: Sendable {
  package typealias CarrierMaker = @Sendable (Channel, EventLoop) -> (any Carrier)?

  /// Its transactions prompt the engine when they commit.
  package let keeper: Bookkeeper
  private let log: Log
  private let bell: ClusterNotifier?
  private let parts: LoopBound<(dispatcher: Dispatcher, carriers: [(Channel, any Carrier)])>
  private let tasks = Mutex<[Task<Void, Never>]>([])
  private let lastBacklog = Mutex<[Backlog]>([])
  private let heartbeat = Heartbeat()
  private let choreFailure = Mutex<String?>(nil)

  package init(
    store: Store, installation plain: Installation, chores: Chores, clock: any TimeSource, log: Log,
    makeCarrier: @escaping CarrierMaker
  ) async throws {
    try await Bookkeeper(store, plain).write { books in
      if books.db.dialect == .sqlite { try books.endAllLeases() }
    }
    let (prompts, prompt) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    var installation = plain
    installation.choresAdded = { prompt.yield() }
    let loop = try EventLoop(name: "delivery", clock: clock)
    let parts = try await loop.make { [installation] in
      let carriers = installation.channels.compactMap { channel in makeCarrier(channel, loop).map { (channel, $0) } }
      let dispatcher = Dispatcher(
        carriers: carriers, ledger: Self.ledger(store, installation, on: loop), clock: clock, random: SeededRandom(),
        log: log)
      loop.every(Dispatcher.tickInterval, dispatcher.tick)
      return (dispatcher: dispatcher, carriers: carriers)
    }
    let wakeIsQueued = Flag()
    let wake: @Sendable () -> Void = {
      guard !wakeIsQueued.value.exchange(true, ordering: .acquiringAndReleasing) else { return }
      parts.execute {
        wakeIsQueued.value.store(false, ordering: .releasing)
        $0.dispatcher.wake()
      }
    }
    let bell = try ClusterNotifier(store.location, heard: wake)
    installation.queueChanged = {
      wake()
      bell?.ring()
    }
    let keeper = Bookkeeper(store, installation)
    (self.keeper, self.log, self.parts, self.bell) = (keeper, log, parts, bell)
    let started = [
      Task { for await _ in prompts { await work(through: chores) } }, repeating(every: 0.2) { prompt.yield() },
      repeating(every: 1) { [self] in
        let failing = try await status().filter { $0.trouble != nil || $0.failure != nil }
        keeper.installation.outages.setFailingChannels(Set(failing.map(\.channel.id)))
        let backlog = try await keeper.read { try $0.backlog() }
        lastBacklog.withLock { $0 = backlog }
      },
      repeating(every: 10) { try await Self.prune(chores.pruners, with: keeper) },
      Task { await heartbeat.run(keeper) },
    ]
    tasks.withLock { $0 = started }
  }

  private final class Flag: Sendable {
    let value = Atomic(false)
  }

  private static func ledger(_ store: Store, _ installation: Installation, on loop: EventLoop) -> Dispatcher.Ledger {
    { request, reply in
      let reply = LoopBound(reply, on: loop)
      store.write(.urgent) { transaction in
        let books = Books(transaction, installation)
        try books.followClock()
        return try books.exchange(request)
      } then: { result in
        reply.execute { $0(result) }
      }
    }
  }

  private func work(through chores: Chores) async {
    var next: Urgency? = .urgent
    while let urgency = next, !Task.isCancelled {
      do {
        next = try await keeper.write(urgency, chores.step)
        choreFailure.withLock { $0 = nil }
      } catch {
        if case DatabaseError.unavailable = error {
        } else {
          log.error("A chore failed", ["reason": "\(error)"])
          choreFailure.withLock { $0 = "\(error)" }
        }
        next = nil
        try? await Task.sleep(for: .milliseconds(500))
      }
    }
  }

  private static func prune(_ pruners: [String: Chores.Pruner], with keeper: Bookkeeper) async throws {
    for (name, pruner) in pruners.sorted(by: { $0.key < $1.key }) {
      var hasMore = true
      while hasMore, !Task.isCancelled {
        hasMore = try await keeper.write(.bulk) { books in
          try books.attempt(.upkeep(name)) { try pruner(books) }.value ?? false
        }
      }
    }
  }

  private func repeating(every seconds: Double, _ job: @escaping @Sendable () async throws -> Void) -> Task<Void, Never>
  {
    Task {
      repeat {
        do { try await job() } catch DatabaseError.unavailable {} catch {
          log.error("A chore failed", ["reason": "\(error)"])
        }
      } while (try? await Task.sleep(for: .seconds(seconds))) != nil
    }
  }

  /// What waited in the queue a second ago at most.
  package var backlog: [Backlog] { lastBacklog.withLock { $0 } }

  /// Why the store takes no writes, if it does not.
  package var writeTrouble: String? { heartbeat.trouble }

  /// What fails in this node as a whole, and so could not be recorded in the store.
  package func warnings() async throws -> [Warning] {
    var warnings: [Warning] = []
    if let reason = choreFailure.withLock({ $0 }) {
      warnings.append(
        .breakdown("planning_failing", "No timer runs and no audience is listed. The error is: \(reason)"))
    }
    if let reason = try await parts.run({ $0.dispatcher.ledgerFailure }) {
      warnings.append(.breakdown("sending_failing", "Pushes cannot be taken from the queue. The error is: \(reason)"))
    }
    return warnings
  }

  package func status() async throws -> [ChannelStatus] { try await parts.run { $0.dispatcher.status } }

  /// Lets `change` at each carrier, on the loop.
  package func reconfigure(_ change: @escaping @Sendable (Channel, any Carrier) -> Void) async throws {
    try await parts.run { for (channel, carrier) in $0.carriers { change(channel, carrier) } }
  }

  /// Waits up to `grace` seconds for the answers that are owed, and records them.
  package func stop(grace: Double) async {
    let running = tasks.withLock { exchange(&$0, with: []) }
    for task in running { task.cancel() }
    await parts.wait { parts, done in parts.dispatcher.drain(grace: grace, then: done) }
    for task in running { await task.value }
    await bell?.close()
    await parts.loop.stop()
  }
}
