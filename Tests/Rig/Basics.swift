/// A made-up APNs token.
func token(_ number: Int) -> String { "ab" + number.padded(to: 62) }

/// What `body` throws, in words.
func complaint(of body: () throws -> some Any) -> String {
  do {
    _ = try body()
    return "nothing was thrown"
  } catch {
    return "\(error)"
  }
}

/// A value that closures on other threads may change.
final class Shared<Value: Sendable>: Sendable {
  private let stored: Mutex<Value>

  init(_ value: Value) { stored = Mutex(value) }

  var value: Value { stored.withLock { $0 } }

  @discardableResult func change<Output: Sendable>(_ body: (inout Value) -> Output) -> Output {
    stored.withLock { body(&$0) }
  }
}
