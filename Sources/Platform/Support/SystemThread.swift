import Dispatch
import Glibc

/// A thread of the operating system, for work that blocks or must stay in one place.
package final class SystemThread: Sendable {
  /// Dropped once it has run, since it often holds whoever holds the thread.
  private let body: Mutex<(@Sendable () -> Void)?>
  private let name: String
  private let ended = DispatchGroup()

  package init(name: String, body: @escaping @Sendable () -> Void) throws {
    self.name = name
    self.body = Mutex(body)
    ended.enter()
    var handle = pthread_t()
    let context = Unmanaged.passRetained(self)
    let result = pthread_create(
      &handle, nil,
      { context in
        if let context { Unmanaged<SystemThread>.fromOpaque(context).takeRetainedValue().run() }
        return nil
      }, context.toOpaque())
    guard result == 0 else {
      ended.leave()
      context.release()
      throw SystemError("Cannot start a thread", code: result)
    }
    pthread_detach(handle)
  }

  private func run() {
    // The name is a courtesy to `top` and profilers.
    if let label = try? File(writing: "/proc/thread-self/comm") { try? label.write(name.bytes) }
    body.withLock { $0.take() }?()
    ended.leave()
  }

  /// Returns once the body has.
  package func join() async {
    await withCheckedContinuation { done in ended.notify(queue: .global()) { done.resume() } }
  }
}

/// Runs work that blocks on a thread of its own, so that it holds up no other task.
package func blocking<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
  try await withCheckedThrowingContinuation { done in
    DispatchQueue(label: "blocking").async { done.resume(with: Result(catching: work)) }
  }
}
