import TocsinDatabase
import TocsinSupport

/// The stored world, for the length of one transaction. Each part of the program extends it with its own records.
package struct Books {
  package let db: Transaction
  package let installation: Installation

  package init(_ db: Transaction, _ installation: Installation) { (self.db, self.installation) = (db, installation) }

  package var now: Instant { db.now }
  package var ids: PublicIDs { installation.ids }
}

/// Opens the books for `async` code.
package struct Bookkeeper: Sendable {
  package let store: Store
  package let installation: Installation

  package init(_ store: Store, _ installation: Installation) { (self.store, self.installation) = (store, installation) }

  /// Returns once the work is on disk. `body` may run more than once, so it changes nothing but the store.
  @discardableResult package func write<Value: Sendable>(
    _ urgency: Urgency = .normal, _ body: @escaping @Sendable (Books) throws -> Value
  ) async throws -> Value {
    try await store.write(urgency) { [installation] transaction in
      let books = Books(transaction, installation)
      try books.followClock()
      return try body(books)
    }
  }

  package func read<Value: Sendable>(
    _ urgency: Urgency = .normal, _ body: @escaping @Sendable (Books) throws -> Value
  ) async throws -> Value {
    try await store.read(urgency) { [installation] in try body(Books($0, installation)) }
  }
}
