import TocsinSupport

/// The database as the rest of the program uses it: one writer that commits many transactions together, and readers.
package final class Store: Sendable {
  private static let readerCount = 3
  /// A commit takes few enough jobs that an urgent one never waits long behind it.
  private static let jobsPerCommit = 64

  /// The latest time that the database could not be used. The threads hold this, so that they need not hold the store.
  private final class OutageLog: Sendable {
    private struct Outage {
      let reason: String
      let uptime: Double
    }

    /// An outage is reported for this many seconds after the failure.
    private static let secondsReported = 3.0

    private let latest = Mutex<Outage?>(nil)

    func record(_ error: any Error) {
      latest.withLock { $0 = Outage(reason: "\(error)", uptime: SystemClock().uptime) }
    }

    var recentReason: String? {
      guard let outage = latest.withLock({ $0 }) else { return nil }
      let age = SystemClock().uptime - outage.uptime
      return age < Self.secondsReported ? outage.reason : nil
    }
  }

  package let location: DatabaseLocation
  private let writes = JobQueue()
  private let reads = JobQueue()
  /// These have a reader of their own, so that they never wait for a long read to end.
  private let urgentReads = JobQueue()
  private let outages = OutageLog()
  /// The writer's thread is the first, and the others are readers.
  private let threads = Mutex<[SystemThread]>([])
  /// While this file is open, no other process can take the SQLite file.
  private let lock = Mutex<File?>(nil)

  /// Opens the database, creating it if need be, and brings it up to `migrations`.
  package init(_ location: DatabaseLocation, migrations: [Migration], clock: (any TimeSource)? = nil) async throws {
    self.location = location
    if case .sqlite(let path) = location {
      // SQLite gives its side files the mode of this one. It holds tokens, so it is for its owner alone.
      if !File.exists(path) { _ = try File(writing: path, replacing: false) }
      let file = try File(writing: path + "-lock")
      guard file.tryLock() else {
        throw DatabaseError.failed("Another Tocsin is using \(path). Several nodes need PostgreSQL.")
      }
      lock.withLock { $0 = file }
    }
    do {
      try await start("writer", on: writes, writing: true, clock: clock)
      try await write { try $0.migrate(to: migrations) }
      for _ in 0..<Self.readerCount {
        try await start("reader", on: reads, writing: false, priority: .ordinary, clock: clock)
      }
      try await start("urgent reader", on: urgentReads, writing: false, clock: clock)
    } catch {
      await close()
      throw error
    }
  }

  /// Starts a thread that works through `queue`, and returns once it has opened its connection.
  private func start(
    _ name: String, on queue: JobQueue, writing: Bool, priority: SystemThread.Priority = .full, clock: (any TimeSource)?
  ) async throws {
    // This stream has no elements. It only ends, with the error if the connection could not be opened.
    let opening = AsyncThrowingStream.makeStream(of: Never.self)
    let jobsPerTurn = writing ? Self.jobsPerCommit : 1
    let thread = try SystemThread(name: name, priority: priority) { [location, outages] in
      do {
        let session = try Session(location, writing: writing, clock: clock)
        opening.continuation.finish()
        while true {
          let jobs = queue.take(upTo: jobsPerTurn)
          if jobs.isEmpty { break }
          if let error = session.run(jobs, writing: writing) { outages.record(error) }
        }
      } catch {
        opening.continuation.finish(throwing: error)
      }
    }
    threads.withLock { $0.append(thread) }
    for try await _ in opening.stream {}
  }

  /// Why the database could not be used in the last few seconds, if so.
  package var trouble: String? { outages.recentReason }

  /// How many transactions wait for the writer.
  package var waitingWrites: Int { writes.depth }

  /// Calls `then` on the writer's thread, in the order of the commits. Success means that the work is on disk.
  package func write<Value: Sendable>(
    _ urgency: Urgency, _ body: @escaping @Sendable (Transaction) throws -> Value,
    then: @escaping @Sendable (Result<Value, any Error>) -> Void
  ) {
    writes.add(Job(body, then: then), urgency)
  }

  /// Returns once the work is on disk. `body` may run more than once, so it changes nothing but the store.
  @discardableResult package func write<Value: Sendable>(
    _ urgency: Urgency = .normal, _ body: @escaping @Sendable (Transaction) throws -> Value
  ) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
      write(urgency, body) { result in continuation.resume(with: result) }
    }
  }

  /// Runs `body` on one snapshot, which holds every write that has returned.
  package func read<Value: Sendable>(
    _ urgency: Urgency = .normal, _ body: @escaping @Sendable (Transaction) throws -> Value
  ) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
      let job = Job(body) { result in continuation.resume(with: result) }
      let queue = urgency == .urgent ? urgentReads : reads
      queue.add(job, urgency)
    }
  }

  /// Finishes the work that waits, and closes. The writer goes last, so that it can fold the log into the file.
  package func close() async {
    let running = threads.withLock { exchange(&$0, with: []) }
    reads.close()
    urgentReads.close()
    for reader in running.dropFirst() { await reader.join() }
    writes.close()
    await running.first?.join()
    lock.withLock { $0.take() }?.unlock()
  }
}
