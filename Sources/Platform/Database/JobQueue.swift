import Dispatch
import TocsinSupport

/// Jobs that wait for a thread, the urgent ones first.
final class JobQueue: Sendable {
  private struct State {
    /// A bulk job that waits lets other work go first this many times in a row, at most.
    private static let turnsBeforeBulk = 4

    private var urgent = Deque<Job>()
    private var normal = Deque<Job>()
    private var bulk = Deque<Job>()
    private var turnsWithoutBulk = 0
    var isClosed = false

    var count: Int { urgent.count + normal.count + bulk.count }

    mutating func add(_ job: Job, _ urgency: Urgency) {
      switch urgency {
      case .urgent: urgent.append(job)
      case .normal: normal.append(job)
      case .bulk: bulk.append(job)
      }
    }

    /// Takes one bulk job if it is its turn, and otherwise up to `limit` others.
    mutating func take(upTo limit: Int) -> [Job] {
      turnsWithoutBulk += 1
      let isBulkTurn = turnsWithoutBulk > Self.turnsBeforeBulk || (urgent.isEmpty && normal.isEmpty)
      if isBulkTurn, let job = bulk.popFirst() {
        turnsWithoutBulk = 0
        return [job]
      }
      var jobs: [Job] = []
      while jobs.count < limit, let job = urgent.popFirst() ?? normal.popFirst() {
        jobs.append(job)
      }
      return jobs
    }
  }

  private let state = Mutex(State())
  /// The semaphore has one signal for each waiting job, and one more once the queue is closed.
  private let available = DispatchSemaphore(value: 0)

  var depth: Int { state.withLock { $0.count } }

  func add(_ job: Job, _ urgency: Urgency) {
    let isAccepted = state.withLock { state in
      guard !state.isClosed else { return false }
      state.add(job, urgency)
      return true
    }
    if isAccepted {
      available.signal()
    } else {
      job.fail(DatabaseError.unavailable("The server is shutting down"))
    }
  }

  /// Waits for work and takes up to `limit` jobs. It returns none once the queue is closed and done.
  func take(upTo limit: Int) -> [Job] {
    available.wait()
    let jobs = state.withLock { $0.take(upTo: limit) }
    // The signal of closing is passed on, so that the next thread wakes and ends too.
    if jobs.isEmpty { available.signal() }
    // The first job's signal was taken above, and the others' are taken here.
    for _ in jobs.dropFirst() { available.wait() }
    return jobs
  }

  func close() {
    state.withLock { $0.isClosed = true }
    available.signal()
  }
}
