/// Which work a busy database takes first.
package enum Urgency: Int, CaseIterable, Sendable {
  /// Work that someone in danger waits for.
  case urgent
  case normal
  /// One slice of a long job. It gets a commit of its own, and one turn in a few however busy the rest is.
  case bulk
}

/// A transaction's body, and who waits for it. The body may run more than once, so it changes nothing but the store.
struct Job: Sendable {
  /// Runs the body, and returns what to do once the work is on disk.
  let perform: @Sendable (Transaction) throws -> @Sendable () -> Void
  let fail: @Sendable (any Error) -> Void

  init<Value: Sendable>(
    _ body: @escaping @Sendable (Transaction) throws -> Value,
    then: @escaping @Sendable (Result<Value, any Error>) -> Void
  ) {
    perform = { transaction in
      let value = try body(transaction)
      return { then(.success(value)) }
    }
    fail = { error in then(.failure(error)) }
  }
}
