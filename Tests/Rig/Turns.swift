import Dispatch

/// Tests run side by side, but only a few heavy ones at once, so that none misses its time limits on a small machine.
actor Turns {
  #if SANITIZER
    private static let shared = Turns(atOnce: 2)
  #else
    private static let shared = Turns(atOnce: 5)
  #endif
  @TaskLocal private static var isHeld = false

  private var free: Int
  private var waiting: [CheckedContinuation<Void, Never>] = []

  private init(atOnce count: Int) { free = count }

  /// Runs `body` once it is this test's turn. A test that has its turn already, as for a second site, does not wait.
  static func take(_ body: () async throws -> Void) async throws {
    guard !isHeld else { return try await body() }
    await shared.acquire()
    do {
      try await $isHeld.withValue(true) { try await body() }
    } catch {
      await shared.release()
      throw error
    }
    await shared.release()
  }

  private func acquire() async {
    if free > 0 {
      free -= 1
    } else {
      await withCheckedContinuation { waiting.append($0) }
    }
  }

  private func release() {
    if waiting.isEmpty {
      free += 1
    } else {
      waiting.removeFirst().resume()
    }
  }
}

/// Makes each test wait for its turn, and gives it a thread of its own. A test that steps a `World` never suspends, and
/// would otherwise hold one of the few threads that the gateways of the other tests share.
struct HeavyTrait: TestTrait, SuiteTrait, TestScoping {
  var isRecursive: Bool { true }

  func provideScope(for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void)
    async throws
  {
    try await Turns.take {
      try await withTaskExecutorPreference(OwnThread()) { try await function() }
    }
  }
}

extension Trait where Self == HeavyTrait {
  /// For tests that compute much or start programs. One that only uses `withSite` does not need it.
  static var heavy: Self { HeavyTrait() }
}

/// Runs a task beside the threads that all tasks share.
private final class OwnThread: TaskExecutor {
  private let queue = DispatchQueue(label: "heavy test")

  func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    queue.async { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
  }
}
