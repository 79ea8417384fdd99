/// A value that is made when it is first asked for, by whichever thread that is.
package final class Lazy<Value: Sendable>: Sendable {
  private let make: @Sendable () throws -> Value
  private let made = Mutex<Value?>(nil)

  package init(_ make: @escaping @Sendable () throws -> Value) {
    self.make = make
  }

  /// If making the value throws, the next call tries again.
  package func get() throws -> Value {
    try made.withLock { made in
      let value = try made ?? make()
      made = value
      return value
    }
  }
}
