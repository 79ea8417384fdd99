/// Carries a value that belongs to one loop through other threads. Only jobs on that loop may open it.
package struct LoopBound<Value>: @unchecked Sendable {
  /// Holds a long-lived value until the loop stops, however long the `LoopBound` is kept.
  fileprivate final class Slot: LoopResource {
    private(set) var value: Value?

    init(_ value: Value) { self.value = value }

    func loopWillStop() { value = nil }
  }

  private enum Storage {
    /// The value travels in the struct itself, so that carrying a request allocates nothing.
    case inline(Value)
    case slot(Slot)
  }

  package let loop: EventLoop
  private let storage: Storage

  /// Carries `value` for as long as the result is kept. Call this on `loop`.
  package init(_ value: Value, on loop: EventLoop) {
    self.loop = loop
    storage = .inline(value)
  }

  fileprivate init(untilStop value: Value, on loop: EventLoop) {
    let slot = Slot(value)
    loop.register(slot)
    self.loop = loop
    storage = .slot(slot)
  }

  /// A slot is emptied after the loop's last job, so no job finds this nil.
  private var value: Value? {
    switch storage {
    case .inline(let value): value
    case .slot(let slot): slot.value
    }
  }

  /// Queues a job. Returns false if the loop has stopped, and the job will never run.
  @discardableResult package func execute(_ job: @escaping @Sendable (Value) -> Void) -> Bool {
    loop.execute {
      if let value { job(value) }
    }
  }

  /// Runs a job on the loop and returns its result. Throws `CancellationError` if the loop has stopped.
  package func run<Output: Sendable>(_ job: @escaping @Sendable (Value) throws -> Output) async throws -> Output {
    try await loop.run {
      guard let value else { throw CancellationError() }
      return try job(value)
    }
  }

  /// Starts something on the loop, and waits until it calls back. Returns at once if the loop has stopped.
  package func wait(_ start: @escaping @Sendable (Value, @escaping @Sendable () -> Void) -> Void) async {
    await withCheckedContinuation { continuation in
      let isQueued = execute { value in
        start(value) { continuation.resume() }
      }
      if !isQueued { continuation.resume() }
    }
  }
}

extension EventLoop {
  /// Makes a value on the loop. The value stays there, and is released when the loop stops.
  package func make<Value>(_ build: @escaping @Sendable () throws -> Value) async throws -> LoopBound<Value> {
    try await run { LoopBound(untilStop: try build(), on: self) }
  }
}
