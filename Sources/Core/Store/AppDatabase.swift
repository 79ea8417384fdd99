import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Tocsin's data, as `async` code opens it.
package struct AppDatabase: Sendable {
  package let store: Store
  package let installation: Installation
  /// The urgency of a read that names none.
  package var readUrgency = Urgency.normal

  package init(_ store: Store, _ installation: Installation) {
    self.store = store
    self.installation = installation
  }

  /// Returns once the work is on disk. `body` may run more than once, so it changes nothing but the store.
  @discardableResult package func write<Value: Sendable>(
    _ urgency: Urgency = .normal, _ body: @escaping @Sendable (AppTransaction) throws -> Value
  ) async throws -> Value {
    try await store.write(urgency) { [installation] sql in
      try body(AppTransaction(writing: sql, installation))
    }
  }

  /// Runs `body` on one snapshot, which holds every write that has returned.
  package func read<Value: Sendable>(
    _ urgency: Urgency? = nil, _ body: @escaping @Sendable (AppTransaction) throws -> Value
  ) async throws -> Value {
    try await store.read(urgency ?? readUrgency) { [installation] sql in
      try body(AppTransaction(reading: sql, installation))
    }
  }
}

/// One transaction, lent to a closure. It has no logic of its own: each store adds a property that leads to it, such as
/// `transaction.alerts`.
package struct AppTransaction {
  /// Only for stores.
  package let sql: Transaction
  package let installation: Installation

  package init(reading sql: Transaction, _ installation: Installation) {
    self.sql = sql
    self.installation = installation
  }

  /// If the clock was set back, the stored times follow it before anything new is written.
  package init(writing sql: Transaction, _ installation: Installation) throws {
    self.init(reading: sql, installation)
    try clock.follow()
  }

  /// One time for the whole transaction.
  package var now: Instant { sql.now }
  package var ids: PublicIDs { installation.ids }
}

/// A small type that owns one group of tables, or one set of rules, for the length of a transaction.
package protocol TransactionScoped {
  var transaction: AppTransaction { get }
}

extension TransactionScoped {
  package var sql: Transaction { transaction.sql }
  package var installation: Installation { transaction.installation }
  package var now: Instant { transaction.now }
  package var ids: PublicIDs { transaction.ids }
}

extension Priority {
  /// How soon the database takes the work for an alert of this priority.
  package var urgency: Urgency { isUrgent ? .urgent : .normal }
}
