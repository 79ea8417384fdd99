import Dispatch
import Glibc

/// One thread of low priority for costly work that strangers can ask for, so that a flood of it slows nothing else.
package final class Worker: Sendable {
  private let jobs = Mutex(Deque<@Sendable () -> Void>())
  private let available = DispatchSemaphore(value: 0)
  private let limit: Int

  /// It lives as long as the process. Beyond `limit` waiting jobs, it refuses more.
  package init(name: String, limit: Int) throws {
    self.limit = limit
    _ = try SystemThread(name: name) { [self] in
      // On Linux this is the calling thread's priority alone.
      _ = nice(15)
      while true {
        available.wait()
        jobs.withLock { $0.popFirst() }?()
      }
    }
  }

  package func run<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { done in
      let isTaken = jobs.withLock { jobs in
        guard jobs.count < limit else { return false }
        jobs.append { done.resume(with: Result(catching: work)) }
        return true
      }
      guard isTaken else {
        return done.resume(
          throwing: Problem(status: 429, code: "busy", "Too many are waiting. Try again shortly.", retryAfter: 5))
      }
      available.signal()
    }
  }
}
