import Dispatch
import Glibc

/// A thread of the operating system, for work that blocks or must stay in one place.
package final class SystemThread: Sendable {
  /// How much of a core a thread gets when others want it too. The values are those of `nice`.
  package enum Priority: Int32, Sendable {
    case full = 0
    /// About half of what a thread of full priority gets.
    case reduced = 3
    /// About a third.
    case ordinary = 5
    /// Next to nothing.
    case lowest = 15
  }

  /// The body is dropped once it has run, since it often holds whoever holds the thread.
  private let body: Mutex<(@Sendable () -> Void)?>
  private let name: String
  private let priority: Priority
  private let ended = DispatchGroup()

  package init(name: String, priority: Priority = .full, body: @escaping @Sendable () -> Void) throws {
    self.name = name
    self.priority = priority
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
    // On Linux, `nice` changes the priority of the calling thread alone.
    if priority != .full { _ = nice(priority.rawValue) }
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
