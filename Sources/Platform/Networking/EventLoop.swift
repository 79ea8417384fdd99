import Glibc
import TocsinCUV
import TocsinSupport

/// One thread that owns sockets and timers, on libuv. Nothing that runs on it may block.
///
/// `execute`, `run` and `stop` may be called from anywhere; everything else only from the loop itself.
package final class EventLoop: @unchecked Sendable {
  package let clock: any TimeSource
  let handle = UnsafeMutablePointer<uv_loop_t>.allocate(capacity: 1)
  /// Shared by every socket on the loop, since only one reads at a time.
  let readBuffer = UnsafeMutableRawBufferPointer.allocate(byteCount: 65536, alignment: 16)

  private let wakeUp = UnsafeMutablePointer<uv_async_t>.allocate(capacity: 1)
  private let afterPoll = UnsafeMutablePointer<uv_check_t>.allocate(capacity: 1)
  private let beforePoll = UnsafeMutablePointer<uv_prepare_t>.allocate(capacity: 1)
  private let inbox = Mutex<(jobs: [@Sendable () -> Void], isOpen: Bool)>(([], true))
  private var deferred: [() -> Void] = []
  private var thread: SystemThread?
  var liveHandles: [ObjectIdentifier: LoopHandle] = [:]

  package init(name: String, clock: any TimeSource = SystemClock()) throws {
    self.clock = clock
    signal(SIGPIPE, SIG_IGN)
    let result = uv_loop_init(handle)
    guard result == 0 else { throw SystemError("Cannot start an event loop", code: -result) }
    handle.pointee.data = Unmanaged.passUnretained(self).toOpaque()
    uv_async_init(handle, wakeUp) { EventLoop.owner($0?.pointee.loop)?.runInbox() }
    uv_check_init(handle, afterPoll)
    uv_check_start(afterPoll) { EventLoop.owner($0?.pointee.loop)?.runDeferred() }
    uv_prepare_init(handle, beforePoll)
    uv_prepare_start(beforePoll) { EventLoop.owner($0?.pointee.loop)?.runDeferred() }
    thread = try SystemThread(name: name) { [self] in
      uv_run(handle, UV_RUN_DEFAULT)
      uv_loop_close(handle)
    }
  }

  deinit {
    for memory in [UnsafeMutableRawPointer(handle), .init(wakeUp), .init(afterPoll), .init(beforePoll)] {
      memory.deallocate()
    }
    readBuffer.deallocate()
  }

  private static func owner(_ loop: UnsafeMutablePointer<uv_loop_t>?) -> EventLoop? {
    loop?.pointee.data.map { Unmanaged<EventLoop>.fromOpaque($0).takeUnretainedValue() }
  }

  /// Queues a job. False if the loop has stopped, and the job will never run.
  @discardableResult package func execute(_ job: @escaping @Sendable () -> Void) -> Bool {
    inbox.withLock { inbox in
      guard inbox.isOpen else { return false }
      inbox.jobs.append(job)
      if inbox.jobs.count == 1 { uv_async_send(wakeUp) }
      return true
    }
  }

  /// Runs a job on the loop and returns its result.
  package func run<Value: Sendable>(_ job: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { done in
      if !execute({ done.resume(with: Result(catching: job)) }) { done.resume(throwing: CancellationError()) }
    }
  }

  /// Runs a job once the events at hand are dealt with, which is how many small steps become one write.
  package func later(_ job: @escaping () -> Void) { deferred.append(job) }

  /// Runs the jobs already queued, drops all timers and watches, and ends the thread.
  package func stop() async {
    inbox.withLock { inbox in
      guard inbox.isOpen else { return }
      inbox.isOpen = false
      inbox.jobs.append { [self] in
        deferred = []
        for live in liveHandles.values { live.cancel() }
        for own in [UnsafeMutableRawPointer(wakeUp), .init(afterPoll), .init(beforePoll)] {
          uv_close(own.assumingMemoryBound(to: uv_handle_t.self), nil)
        }
      }
      uv_async_send(wakeUp)
    }
    await thread?.join()
  }

  private func runInbox() {
    for job in inbox.withLock({ exchange(&$0.jobs, with: []) }) { job() }
  }

  private func runDeferred() {
    // A few rounds let a job's follow-up run at once. Past that, the sockets get their turn first.
    for _ in 0..<3 where !deferred.isEmpty {
      for job in exchange(&deferred, with: []) { job() }
      runInbox()
    }
    if !deferred.isEmpty { uv_async_send(wakeUp) }
  }
}

/// Carries a value that belongs to one loop through other threads. Only jobs on that loop may open it.
package struct LoopBound<Value>: @unchecked Sendable {
  package let loop: EventLoop
  private let value: Value

  /// Call this on `loop`.
  package init(_ value: Value, on loop: EventLoop) { (self.value, self.loop) = (value, loop) }

  @discardableResult package func execute(_ job: @escaping @Sendable (Value) -> Void) -> Bool {
    loop.execute { job(value) }
  }

  package func run<Output: Sendable>(_ job: @escaping @Sendable (Value) throws -> Output) async throws -> Output {
    try await loop.run { try job(value) }
  }

  /// Starts something on the loop, and waits until it calls back.
  package func wait(_ start: @escaping @Sendable (Value, @escaping @Sendable () -> Void) -> Void) async {
    await withCheckedContinuation { done in
      if !execute({ start($0) { done.resume() } }) { done.resume() }
    }
  }
}

extension EventLoop {
  /// Makes a value on the loop, where it then stays.
  package func make<Value>(_ build: @escaping @Sendable () throws -> Value) async throws -> LoopBound<Value> {
    try await run { LoopBound(try build(), on: self) }
  }
}
