import Dispatch

/// One thread for costly work that strangers can ask for, so that a flood of it takes at most one core.
package final class Worker: Sendable {
  private static let busy = Problem(
    status: 429, code: "busy", "Too many are waiting. Try again shortly.", retryAfter: 5)

  private let jobs = Mutex(Deque<@Sendable () -> Void>())
  private let available = DispatchSemaphore(value: 0)
  private let limit: Int

  /// A worker lives as long as the process. While `limit` jobs wait, it refuses more.
  package init(name: String, limit: Int, priority: SystemThread.Priority) throws {
    self.limit = limit
    _ = try SystemThread(name: name, priority: priority) { [self] in
      while true {
        available.wait()
        let job = jobs.withLock { $0.popFirst() }
        job?()
      }
    }
  }

  package func run<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
      let isAccepted = jobs.withLock { jobs in
        guard jobs.count < limit else { return false }
        jobs.append { continuation.resume(with: Result(catching: work)) }
        return true
      }
      if isAccepted {
        available.signal()
      } else {
        continuation.resume(throwing: Self.busy)
      }
    }
  }
}
