/// What a request asks of one optional value.
package enum Change<Value: Sendable>: Sendable {
  case keep
  /// Nil clears the value.
  case set(Value?)

  package func applied(to old: Value?) -> Value? {
    guard case .set(let new) = self else { return old }
    return new
  }
}
