import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Delivery as it runs in a server: the dispatcher on a loop of its own, its connections on a loop for each core, and
/// the scheduler on the store's writer.
package final class Engine: Sendable {
  package typealias TransportMaker = @Sendable (Channel, EventLoop) -> (any Transport)?

  /// One dispatcher cannot keep more loops busy.
  private static let mostLoops = 8

  // All of these are seconds.
  private static let schedulingInterval = 0.2
  private static let surveyInterval = 1.0
  private static let pruningInterval = 10.0
  private static let pauseAfterFailure = 0.5

  /// Its transactions prompt the engine when they commit.
  package let database: AppDatabase
  private let log: Log
  private let clock: any TimeSource
  private let notifier: ClusterNotifier?
  private let dispatcher: LoopBound<Dispatcher>
  private let tasks = Mutex<[Task<Void, Never>]>([])
  private let lastBacklog = Mutex<[QueueStore.Backlog]>([])
  private let heartbeat = Heartbeat()
  private let schedulerFailure = Mutex<String?>(nil)

  package init(
    _ plain: AppDatabase, scheduler: Scheduler, pruners: [Pruner], unrecordedLimit: Int, clock: any TimeSource,
    log: Log,
    makeTransport: @escaping TransportMaker
  ) async throws {
    // Only one node can have an SQLite file, so every lease in it is that of a node which has ended.
    try await plain.write { transaction in
      if transaction.sql.dialect == .sqlite { try transaction.ledger.endAllLeases() }
    }
    let (prompts, prompt) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    let prompting = plain.installation.changing { $0.workAdded = { prompt.yield() } }
    dispatcher = try await Self.startDispatcher(
      on: AppDatabase(plain.store, prompting), unrecordedLimit: unrecordedLimit, clock: clock, log: log,
      makeTransport: makeTransport)

    let waker = DispatcherWaker(dispatcher)
    let notifier = try ClusterNotifier(plain.store.location, heard: waker.wake)
    let installation = prompting.changing { options in
      options.queueChanged = {
        waker.wake()
        notifier?.ring()
      }
    }
    self.notifier = notifier
    self.log = log
    self.clock = clock
    database = AppDatabase(plain.store, installation)

    let started = [
      Task { for await _ in prompts { await workOff(scheduler) } },
      Task { await heartbeat.run(on: database) },
      repeating(every: Self.schedulingInterval) { prompt.yield() },
      repeating(every: Self.surveyInterval, survey),
      repeating(every: Self.pruningInterval) { [database] in
        for pruner in pruners { try await pruner.run(in: database) }
      },
    ]
    tasks.withLock { $0 = started }
  }

  private static func startDispatcher(
    on database: AppDatabase, unrecordedLimit: Int, clock: any TimeSource, log: Log,
    makeTransport: @escaping TransportMaker
  ) async throws -> LoopBound<Dispatcher> {
    // A fan-out fills these loops, and must leave the cores to an urgent request and its commit when those come.
    let priority = SystemThread.Priority.reduced
    let helpers = try (1..<min(coreCount, mostLoops)).map {
      try EventLoop(name: "delivery \($0)", priority: priority, clock: clock)
    }
    let loop = try EventLoop(name: "delivery", priority: priority, clock: clock, helpers: helpers)
    return try await loop.make {
      var transports: [ChannelTransport] = []
      for channel in database.installation.channels {
        if let transport = makeTransport(channel, loop) { transports.append(ChannelTransport(channel, transport)) }
      }
      let dispatcher = Dispatcher(
        transports: transports, ledger: ledger(in: database, replyingOn: loop), unrecordedLimit: unrecordedLimit,
        clock: clock, random: SeededRandom(),
        log: log)
      loop.every(Dispatcher.tickInterval, dispatcher.tick)
      return dispatcher
    }
  }

  private static func ledger(in database: AppDatabase, replyingOn loop: EventLoop) -> Dispatcher.LedgerCall {
    { request, reply in
      let reply = LoopBound(reply, on: loop)
      database.store.write(.urgent) { sql in
        try AppTransaction(writing: sql, database.installation).ledger.exchange(request)
      } then: { result in
        reply.execute { $0(result) }
      }
    }
  }

  // MARK: Background work

  /// Takes the scheduler's steps until nothing is left.
  private func workOff(_ scheduler: Scheduler) async {
    var next: Urgency? = .urgent
    while let urgency = next, !Task.isCancelled {
      do {
        next = try await database.write(urgency, scheduler.step)
        schedulerFailure.withLock { $0 = nil }
      } catch {
        if report(error) { schedulerFailure.withLock { $0 = "\(error)" } }
        try? await clock.sleep(for: Self.pauseAfterFailure)
        return
      }
    }
  }

  /// Notes which channels fail and what waits, for those who cannot wait to ask.
  @Sendable private func survey() async throws {
    let failing = try await status().filter { $0.trouble != nil || $0.failure != nil }
    database.installation.outages.setFailingChannels(Set(failing.map(\.channel.id)))
    let backlog = try await database.read { try $0.queue.backlog() }
    lastBacklog.withLock { $0 = backlog }
  }

  private func repeating(every seconds: Double, _ job: @escaping @Sendable () async throws -> Void) -> Task<Void, Never>
  {
    Task {
      while !Task.isCancelled {
        do {
          try await job()
        } catch {
          report(error)
        }
        try? await clock.sleep(for: seconds)
      }
    }
  }

  /// Logs an error, unless it is an outage of the store, which the server's status already shows.
  /// - Returns: Whether it was logged.
  @discardableResult private func report(_ error: any Error) -> Bool {
    if case DatabaseError.unavailable = error { return false }
    log.error("A chore failed", ["reason": "\(error)"])
    return true
  }

  // MARK: For the server

  /// What waited in the queue a second ago at most.
  package var backlog: [QueueStore.Backlog] { lastBacklog.withLock { $0 } }

  /// Why the store takes no writes, if it does not.
  package var writeTrouble: String? { heartbeat.trouble }

  /// What fails in this node as a whole, and so could not be recorded in the store.
  package func warnings() async throws -> [Warning] {
    var warnings: [Warning] = []
    if let reason = schedulerFailure.withLock({ $0 }) {
      warnings.append(
        .breakdown("planning_failing", "No timer runs and no audience is listed. The error is: \(reason)"))
    }
    if let reason = try await dispatcher.run({ $0.ledgerFailure }) {
      warnings.append(.breakdown("sending_failing", "Pushes cannot be taken from the queue. The error is: \(reason)"))
    }
    return warnings
  }

  package func status() async throws -> [ChannelStatus] {
    try await dispatcher.run { $0.status }
  }

  /// Calls `change` with each transport, on the delivery loop.
  package func reconfigure(_ change: @escaping @Sendable (ChannelTransport) -> Void) async throws {
    try await dispatcher.run { dispatcher in
      for transport in dispatcher.transports { change(transport) }
    }
  }

  /// Waits up to `grace` seconds for the answers that are owed, and records them.
  package func stop(grace: Double) async {
    let running = tasks.withLock { exchange(&$0, with: []) }
    for task in running { task.cancel() }
    await dispatcher.wait { dispatcher, done in dispatcher.drain(grace: grace, then: done) }
    for task in running { await task.value }
    await notifier?.close()
    await dispatcher.loop.stop()
  }
}

/// Wakes a dispatcher from any thread. Many calls in a row wake it once.
private final class DispatcherWaker: Sendable {
  private let dispatcher: LoopBound<Dispatcher>
  private let isQueued = Atomic(false)

  init(_ dispatcher: LoopBound<Dispatcher>) {
    self.dispatcher = dispatcher
  }

  @Sendable func wake() {
    guard !isQueued.exchange(true, ordering: .acquiringAndReleasing) else { return }
    dispatcher.execute { [self] dispatcher in
      isQueued.store(false, ordering: .releasing)
      dispatcher.wake()
    }
  }
}
