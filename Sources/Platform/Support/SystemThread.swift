import Dispatch
import Glibc

/// A thread of the operating system, for work that blocks or must stay in one place.
package final class SystemThread: Sendable {
  /// The body is dropped once it has run, since it often holds whoever holds the thread.
  private let body: Mutex<(@Sendable () -> Void)?>
  private let name: String
  private let ended = DispatchGroup()

  package init(name: String, body: @escaping @Sendable () -> Void) throws {
    self.name = name
    self.body = Mutex(body)
    ended.enter()
    let start: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { context in
      guard let context else { return nil }
      Unmanaged<SystemThread>.fromOpaque(context).takeRetainedValue().run()
      return nil
    }
    var handle = pthread_t()
    let context = Unmanaged.passRetained(self)
    let result = pthread_create(&handle, nil, start, context.toOpaque())
    guard result == 0 else {
      ended.leave()
      context.release()
      throw SystemError("Cannot start a thread", code: result)
    }
    pthread_detach(handle)
  }

  private func run() {
    publishName()
    runBody()
    ended.leave()
  }

  /// Shows the thread's name in `top` and in profilers. Nothing depends on it, so errors are ignored.
  private func publishName() {
    let label = try? File(writing: "/proc/thread-self/comm")
    try? label?.write(name.bytes)
  }

  /// Whatever the body holds is released when this returns, and so before `join` does.
  private func runBody() {
    let work = body.withLock { $0.take() }
    work?()
  }

  /// Returns once the body has returned.
  package func join() async {
    await withCheckedContinuation { continuation in
      ended.notify(queue: .global()) { continuation.resume() }
    }
  }
}
