import Dispatch
import TocsinSupport

/// Which work a busy database takes first.
package enum Urgency: Int, CaseIterable, Sendable {
  /// Alerts of priority 4 and 5, and the ledger of what is being sent.
  case urgent
  case normal
  /// One slice of a long job. It gets a commit of its own, and one turn in a few however busy the rest is.
  case bulk
}

/// A transaction's body, and who waits for it. The body may run more than once, so it changes nothing but the store.
struct Job: Sendable {
  /// Returns what to do once the work is on disk.
  let perform: @Sendable (Transaction) throws -> @Sendable () -> Void
  let fail: @Sendable (any Error) -> Void

  init<Value: Sendable>(
    _ body: @escaping @Sendable (Transaction) throws -> Value,
    then: @escaping @Sendable (Result<Value, any Error>) -> Void
  ) {
    perform = { transaction in
      let value = try body(transaction)
      return { then(.success(value)) }
    }
    fail = { then(.failure($0)) }
  }
}

/// Jobs that wait for a thread, the urgent ones first.
final class JobQueue: Sendable {
  private struct State {
    var lanes = Urgency.allCases.map { _ in Deque<Job>() }
    var turnsWithoutBulk = 0
    var isClosed = false
  }

  private let state = Mutex(State())
  private let available = DispatchSemaphore(value: 0)

  var depth: Int { state.withLock { $0.lanes.reduce(0) { $0 + $1.count } } }

  func add(_ job: Job, _ urgency: Urgency) {
    let isTaken = state.withLock { state in
      if !state.isClosed { state.lanes[urgency.rawValue].append(job) }
      return !state.isClosed
    }
    if isTaken { available.signal() } else { job.fail(DatabaseError.unavailable("The server is shutting down")) }
  }

  /// Waits for work and takes up to `limit` jobs. Empty once the queue is closed and done.
  func take(upTo limit: Int) -> [Job] {
    available.wait()
    let jobs = state.withLock { state -> [Job] in
      let (urgent, normal, bulk) = (Urgency.urgent.rawValue, Urgency.normal.rawValue, Urgency.bulk.rawValue)
      state.turnsWithoutBulk += 1
      if state.turnsWithoutBulk > 4 || (state.lanes[urgent].isEmpty && state.lanes[normal].isEmpty),
        let slice = state.lanes[bulk].popFirst()
      {
        state.turnsWithoutBulk = 0
        return [slice]
      }
      var jobs: [Job] = []
      while jobs.count < limit, let job = state.lanes[urgent].popFirst() ?? state.lanes[normal].popFirst() {
        jobs.append(job)
      }
      return jobs
    }
    if jobs.isEmpty { available.signal() }
    for _ in jobs.dropFirst() { available.wait() }
    return jobs
  }

  func close() {
    state.withLock { $0.isClosed = true }
    available.signal()
  }
}
