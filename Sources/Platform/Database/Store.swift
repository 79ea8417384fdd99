import TocsinSupport

/// The database as the rest of the program uses it: one writer that commits many transactions together, and readers.
package final class Store: Sendable {
  private static let readerCount = 3
  /// Few enough that an urgent job never waits long behind a commit.
  private static let jobsPerCommit = 64

  private final class Outage: Sendable {
    let last = Mutex<(reason: String, at: Double)?>(nil)
  }

  package let location: DatabaseLocation
  private let writes = JobQueue(), reads = JobQueue()
  private let outage = Outage()
  private let threads = Mutex<[SystemThread]>([])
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
      for _ in 0..<Self.readerCount { try await start("reader", on: reads, writing: false, clock: clock) }
    } catch {
      await close()
      throw error
    }
  }

  private func start(_ name: String, on queue: JobQueue, writing: Bool, clock: (any TimeSource)?) async throws {
    let (opened, report) = AsyncThrowingStream.makeStream(of: Never.self)
    let thread = try SystemThread(name: name) { [location, outage] in
      do {
        let session = try Session(location, writing: writing, clock: clock)
        report.finish()
        while case let jobs = queue.take(upTo: writing ? Self.jobsPerCommit : 1), !jobs.isEmpty {
          guard let error = session.run(jobs, writing: writing) else { continue }
          outage.last.withLock { $0 = ("\(error)", SystemClock().uptime) }
        }
      } catch { report.finish(throwing: error) }
    }
    threads.withLock { $0.append(thread) }
    for try await _ in opened {}
  }

  /// Why the database could not be used in the last few seconds, if so.
  package var trouble: String? {
    outage.last.withLock { $0.flatMap { SystemClock().uptime - $0.at < 3 ? $0.reason : nil } }
  }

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
    try await withCheckedThrowingContinuation { done in write(urgency, body) { done.resume(with: $0) } }
  }

  /// Runs `body` on one snapshot, which holds every write that has returned.
  package func read<Value: Sendable>(
    _ urgency: Urgency = .normal, _ body: @escaping @Sendable (Transaction) throws -> Value
  ) async throws -> Value {
    try await withCheckedThrowingContinuation { done in reads.add(Job(body) { done.resume(with: $0) }, urgency) }
  }

  /// Finishes the work that waits, and closes. The writer goes last, so that it can fold the log into the file.
  package func close() async {
    let running = threads.withLock { exchange(&$0, with: []) }
    reads.close()
    for reader in running.dropFirst() { await reader.join() }
    writes.close()
    await running.first?.join()
    lock.withLock { $0 = nil }
  }
}
