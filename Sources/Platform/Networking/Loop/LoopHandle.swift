import TocsinCUV
import TocsinSupport

/// A timer, a signal or a watched socket. It stays alive until it is cancelled or its loop stops.
package final class LoopHandle: LoopResource {
  /// The events that a watched socket reports after an error.
  fileprivate static let failureEvents: Int32 = -1

  private let loop: EventLoop
  private let memory: UnsafeMutablePointer<uv_any_handle>
  /// The action takes a socket's events or a signal's number. It is nil once the handle is cancelled.
  private var action: ((Int32) -> Void)?
  private var watchedEvents: Int32 = 0

  fileprivate init(on loop: EventLoop, action: @escaping (Int32) -> Void) {
    self.loop = loop
    self.action = action
    memory = .allocate(capacity: 1)
    // libuv uses the memory until it reports the handle closed, so it holds a reference until then.
    memory.pointee.handle.data = Unmanaged.passRetained(self).toOpaque()
    loop.register(self)
  }

  deinit { memory.deallocate() }

  /// The handle's memory, as the type that one of libuv's functions takes.
  fileprivate func pointer<Kind>() -> UnsafeMutablePointer<Kind> {
    UnsafeMutableRawPointer(memory).assumingMemoryBound(to: Kind.self)
  }

  fileprivate static func fire(_ owner: UnsafeMutableRawPointer?, with argument: Int32 = 0) {
    guard let owner else { return }
    Unmanaged<LoopHandle>.fromOpaque(owner).takeUnretainedValue().action?(argument)
  }

  package func cancel() {
    guard action != nil else { return }
    action = nil
    loop.unregister(self)
    uv_close(pointer()) { closed in
      guard let owner = closed?.pointee.data else { return }
      Unmanaged<LoopHandle>.fromOpaque(owner).release()
    }
  }

  func loopWillStop() { cancel() }

  /// Chooses the events for which a watched socket wakes the loop.
  func want(read: Bool, write: Bool) {
    var events: Int32 = 0
    if read { events |= Int32(UV_READABLE.rawValue) }
    if write { events |= Int32(UV_WRITABLE.rawValue) }
    guard events != watchedEvents, action != nil else { return }

    watchedEvents = events
    uv_poll_start(pointer(), events) { poll, status, events in
      LoopHandle.fire(poll?.pointee.data, with: status < 0 ? LoopHandle.failureEvents : events)
    }
  }
}

/// What a watched socket is ready for. A socket that has failed also counts as readable and writable.
struct Readiness {
  fileprivate let events: Int32

  var isReadable: Bool { events & Int32(UV_READABLE.rawValue) != 0 }
  var isWritable: Bool { events & Int32(UV_WRITABLE.rawValue) != 0 }
  /// Whether libuv has stopped watching. The cause is in the socket's `SO_ERROR`.
  var hasFailed: Bool { events == LoopHandle.failureEvents }
}

extension EventLoop {
  /// The longest delay in seconds, about 30 years. It keeps the conversion to milliseconds from overflowing.
  private static let longestDelay = 1e9

  /// Runs a job once, after `seconds`.
  @discardableResult package func after(_ seconds: Double, _ job: @escaping () -> Void) -> LoopHandle {
    weak var weakTimer: LoopHandle?
    let timer = startTimer(seconds, repeats: false) {
      weakTimer?.cancel()
      job()
    }
    weakTimer = timer
    return timer
  }

  /// Runs a job every `seconds`, until the handle is cancelled.
  @discardableResult package func every(_ seconds: Double, _ job: @escaping () -> Void) -> LoopHandle {
    startTimer(seconds, repeats: true, job)
  }

  private func startTimer(_ seconds: Double, repeats: Bool, _ job: @escaping () -> Void) -> LoopHandle {
    let timer = LoopHandle(on: self) { _ in job() }
    let milliseconds = UInt64(seconds.clamped(to: 0...Self.longestDelay) * 1000)
    // To libuv an interval of zero means that the timer does not repeat.
    let interval = repeats ? max(1, milliseconds) : 0
    uv_timer_init(handle, timer.pointer())
    uv_timer_start(timer.pointer(), { LoopHandle.fire($0?.pointee.data) }, milliseconds, interval)
    return timer
  }

  /// Watches a socket for the events that `want` chooses. Cancel the watch before closing the socket.
  func watch(_ socket: Int32, _ job: @escaping (Readiness) -> Void) -> LoopHandle {
    let watch = LoopHandle(on: self) { events in job(Readiness(events: events)) }
    uv_poll_init_socket(handle, watch.pointer(), socket)
    return watch
  }

  /// The signals that the process gets after this call, in place of their usual effect. Any thread may call it.
  package func signals(_ numbers: [Int32]) async throws -> AsyncStream<Int32> {
    let signals = AsyncStream.makeStream(of: Int32.self)
    try await run { [self, continuation = signals.continuation] in
      for number in numbers {
        let watch = LoopHandle(on: self) { continuation.yield($0) }
        uv_signal_init(handle, watch.pointer())
        uv_signal_start(watch.pointer(), { LoopHandle.fire($0?.pointee.data, with: $1) }, number)
      }
    }
    return signals.stream
  }
}
