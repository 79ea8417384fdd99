import Dispatch
import Glibc

/// One thread of low priority for costly work that strangers can ask for, so that a flood of it slows nothing else.
package final class Worker: Sendable {
  /// The thread yields to others by this much, on the scale of `nice` from 0 to 19.
  private static let niceness: Int32 = 15

  private static let busy = Problem(
    status: 429, code: "busy", "Too many are waiting. Try again shortly.", retryAfter: 5)

  private let jobs = Mutex(Deque<@Sendable () -> Void>())
  private let available = DispatchSemaphore(value: 0)
  private let limit: Int

  /// A worker lives as long as the process. While `limit` jobs wait, it refuses more.
  package init(name: String, limit: Int) throws {
    self.limit = limit
    _ = try SystemThread(name: name) { [self] in
      // On Linux, `nice` changes the priority of the calling thread alone.
      _ = nice(Self.niceness)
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
