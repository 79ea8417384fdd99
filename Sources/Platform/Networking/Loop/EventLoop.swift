import Glibc
import TocsinCUV
import TocsinSupport

/// Something that stays alive on a loop until it is closed, such as a timer, a connection or a server.
protocol LoopResource: AnyObject {
  /// Closes the resource and drops every reference that it holds to its users.
  func loopWillStop()
}

/// One thread that owns sockets and timers, on libuv. Nothing that runs on it may block.
///
/// `execute`, `run` and `stop` may be called from anywhere. Everything else may be called only from the loop itself.
package final class EventLoop: @unchecked Sendable {
  /// The jobs that other threads have queued.
  private struct Inbox {
    var jobs: [@Sendable () -> Void] = []
    var isOpen = true
  }

  /// The most bytes that one read of a socket takes.
  private static let readBufferSize = 65536
  /// A few rounds of deferred jobs let a job's follow-up run at once. After these, the sockets get their turn first.
  private static let deferredRounds = 3

  package let clock: any TimeSource
  /// Further loops over which this one can spread its connections. They stop with it.
  private let helpers: [EventLoop]
  let handle = UnsafeMutablePointer<uv_loop_t>.allocate(capacity: 1)
  /// Every socket on the loop shares this buffer, since only one reads at a time.
  let readBuffer = UnsafeMutableRawBufferPointer.allocate(byteCount: readBufferSize, alignment: 16)
  /// Whether the loop has run its last job, and is closing its resources.
  private(set) var isStopping = false

  private let wakeUp = UnsafeMutablePointer<uv_async_t>.allocate(capacity: 1)
  private let afterPoll = UnsafeMutablePointer<uv_check_t>.allocate(capacity: 1)
  private let beforePoll = UnsafeMutablePointer<uv_prepare_t>.allocate(capacity: 1)
  private let inbox = Mutex(Inbox())
  private var deferred: [() -> Void] = []
  private var resources: [ObjectIdentifier: any LoopResource] = [:]
  private var thread: SystemThread?
  /// How many connections were given a loop so far.
  private var placedConnections = 0

  package init(
    name: String, priority: SystemThread.Priority = .full, clock: any TimeSource = SystemClock(),
    helpers: [EventLoop] = []
  ) throws {
    self.clock = clock
    self.helpers = helpers
    // A write to a socket that the peer has closed must fail, and not end the process.
    signal(SIGPIPE, SIG_IGN)

    let result = uv_loop_init(handle)
    guard result == 0 else { throw SystemError("Cannot start an event loop", code: -result) }
    handle.pointee.data = Unmanaged.passUnretained(self).toOpaque()

    uv_async_init(handle, wakeUp) { EventLoop.owner(of: $0?.pointee.loop)?.runInbox() }
    uv_check_init(handle, afterPoll)
    uv_check_start(afterPoll) { EventLoop.owner(of: $0?.pointee.loop)?.runDeferred() }
    uv_prepare_init(handle, beforePoll)
    uv_prepare_start(beforePoll) { EventLoop.owner(of: $0?.pointee.loop)?.runDeferred() }

    thread = try SystemThread(name: name, priority: priority) { [self] in
      uv_run(handle, UV_RUN_DEFAULT)
      uv_loop_close(handle)
    }
  }

  deinit {
    handle.deallocate()
    wakeUp.deallocate()
    afterPoll.deallocate()
    beforePoll.deallocate()
    readBuffer.deallocate()
  }

  private static func owner(of loop: UnsafeMutablePointer<uv_loop_t>?) -> EventLoop? {
    guard let pointer = loop?.pointee.data else { return nil }
    return Unmanaged<EventLoop>.fromOpaque(pointer).takeUnretainedValue()
  }

  // MARK: Jobs

  /// Queues a job. Returns false if the loop has stopped, and the job will never run.
  @discardableResult package func execute(_ job: @escaping @Sendable () -> Void) -> Bool {
    inbox.withLock { inbox in
      guard inbox.isOpen else { return false }
      inbox.jobs.append(job)
      if inbox.jobs.count == 1 { uv_async_send(wakeUp) }
      return true
    }
  }

  /// Runs a job on the loop and returns its result. Throws `CancellationError` if the loop has stopped.
  package func run<Value: Sendable>(_ job: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
      let isQueued = execute { continuation.resume(with: Result(catching: job)) }
      if !isQueued { continuation.resume(throwing: CancellationError()) }
    }
  }

  /// Runs a job once the events at hand are dealt with, which is how many small steps become one write.
  package func later(_ job: @escaping () -> Void) {
    deferred.append(job)
  }

  private func runInbox() {
    let jobs = inbox.withLock { exchange(&$0.jobs, with: []) }
    for job in jobs { job() }
  }

  private func runDeferred() {
    for _ in 0..<Self.deferredRounds where !deferred.isEmpty {
      for job in exchange(&deferred, with: []) { job() }
      runInbox()
    }
    if !deferred.isEmpty { uv_async_send(wakeUp) }
  }

  /// A loop for each of `count` connections. This loop and its helpers take turns, also from one call to the next.
  package func loops(forConnections count: Int) -> [EventLoop] {
    let all = [self] + helpers
    defer { placedConnections += count }
    return (0..<count).map { all[(placedConnections + $0) % all.count] }
  }

  // MARK: Stopping

  /// Keeps `resource` alive until it is unregistered or the loop stops.
  func register(_ resource: some LoopResource) {
    resources[ObjectIdentifier(resource)] = resource
  }

  func unregister(_ resource: some LoopResource) {
    resources[ObjectIdentifier(resource)] = nil
  }

  /// Runs the jobs that `execute` has already queued, and ends the thread.
  ///
  /// Every timer, deferred job and value from `make` is dropped, and every socket that is still open is closed.
  package func stop() async {
    inbox.withLock { inbox in
      guard inbox.isOpen else { return }
      inbox.isOpen = false
      inbox.jobs.append { [self] in shutDown() }
      uv_async_send(wakeUp)
    }
    await thread?.join()
    for helper in helpers { await helper.stop() }
  }

  private func shutDown() {
    isStopping = true
    // Closing one resource can make another, such as a timer.
    while !resources.isEmpty {
      for resource in exchange(&resources, with: [:]).values { resource.loopWillStop() }
    }
    deferred = []

    // `uv_run` returns once its last handle is closed.
    close(wakeUp)
    close(afterPoll)
    close(beforePoll)
  }

  private func close(_ ownHandle: UnsafeMutableRawPointer) {
    uv_close(ownHandle.assumingMemoryBound(to: uv_handle_t.self), nil)
  }
}
