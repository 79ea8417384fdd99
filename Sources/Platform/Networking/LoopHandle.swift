import TocsinCUV
import TocsinSupport

/// A timer, a signal or a watched socket. It stays alive until it is cancelled.
package final class LoopHandle {
  private let loop: EventLoop
  private let memory: UnsafeMutablePointer<uv_any_handle>
  private var action: ((Int32) -> Void)?
  private var watched: Int32 = 0

  fileprivate init(on loop: EventLoop, action: @escaping (Int32) -> Void) {
    (self.loop, self.action) = (loop, action)
    memory = .allocate(capacity: 1)
    memory.pointee.handle.data = Unmanaged.passRetained(self).toOpaque()
    loop.liveHandles[ObjectIdentifier(self)] = self
  }

  deinit { memory.deallocate() }

  fileprivate func pointer<Kind>() -> UnsafeMutablePointer<Kind> {
    UnsafeMutableRawPointer(memory).assumingMemoryBound(to: Kind.self)
  }

  fileprivate static func fire(_ data: UnsafeMutableRawPointer?, _ events: Int32 = 0) {
    if let data { Unmanaged<LoopHandle>.fromOpaque(data).takeUnretainedValue().action?(events) }
  }

  package func cancel() {
    guard action != nil else { return }
    action = nil
    loop.liveHandles[ObjectIdentifier(self)] = nil
    uv_close(pointer()) { closed in
      if let data = closed?.pointee.data { Unmanaged<LoopHandle>.fromOpaque(data).release() }
    }
  }

  /// Chooses the events for which a watched socket wakes the loop.
  func want(read: Bool, write: Bool) {
    let events = Int32((read ? UV_READABLE.rawValue : 0) | (write ? UV_WRITABLE.rawValue : 0))
    guard events != watched, action != nil else { return }
    watched = events
    uv_poll_start(pointer(), events) { poll, status, events in
      LoopHandle.fire(poll?.pointee.data, status < 0 ? -1 : events)
    }
  }
}

/// What a watched socket is ready for.
struct Readiness {
  let isReadable: Bool
  let isWritable: Bool
  /// libuv has stopped watching. The cause is in the socket's `SO_ERROR`.
  let hasFailed: Bool
}

extension EventLoop {
  @discardableResult package func after(_ seconds: Double, _ job: @escaping () -> Void) -> LoopHandle {
    weak var own: LoopHandle?
    let made = timer(seconds, repeats: false) {
      own?.cancel()
      job()
    }
    own = made
    return made
  }

  @discardableResult package func every(_ seconds: Double, _ job: @escaping () -> Void) -> LoopHandle {
    timer(seconds, repeats: true, job)
  }

  private func timer(_ seconds: Double, repeats: Bool, _ job: @escaping () -> Void) -> LoopHandle {
    let timer = LoopHandle(on: self) { _ in job() }
    let delay = UInt64(seconds.clamped(to: 0...1e9) * 1000)
    uv_timer_init(handle, timer.pointer())
    uv_timer_start(timer.pointer(), { LoopHandle.fire($0?.pointee.data) }, delay, repeats ? max(1, delay) : 0)
    return timer
  }

  /// Cancel the watch before closing the socket.
  func watch(_ socket: Int32, _ job: @escaping (Readiness) -> Void) -> LoopHandle {
    let watch = LoopHandle(on: self) { events in
      job(
        Readiness(
          isReadable: events & Int32(UV_READABLE.rawValue) != 0, isWritable: events & Int32(UV_WRITABLE.rawValue) != 0,
          hasFailed: events < 0))
    }
    uv_poll_init_socket(handle, watch.pointer(), socket)
    return watch
  }

  /// The signals that the process gets from now on, in place of their usual effect. Callable from anywhere.
  package func signals(_ numbers: [Int32]) async throws -> AsyncStream<Int32> {
    let (stream, feed) = AsyncStream.makeStream(of: Int32.self)
    try await run { [self] in
      for number in numbers {
        let watch = LoopHandle(on: self) { feed.yield($0) }
        uv_signal_init(handle, watch.pointer())
        uv_signal_start(watch.pointer(), { LoopHandle.fire($0?.pointee.data, $1) }, number)
      }
    }
    return stream
  }
}
