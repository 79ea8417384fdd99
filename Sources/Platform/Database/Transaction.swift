import TocsinSupport

/// A transaction, lent to a closure. It is never kept.
package final class Transaction {
  private let connection: any Connection
  private(set) var hooks: [@Sendable () -> Void] = []
  private var sharedLocks: Set<String> = []

  /// One time for the whole transaction. On PostgreSQL it is the database's.
  package let now: Instant

  init(_ connection: any Connection, now: Instant) {
    self.connection = connection
    self.now = now
  }

  package var dialect: Dialect { connection.dialect }

  /// Returns the number of rows that were changed.
  @discardableResult package func run(_ sql: SQL) throws -> Int { try connection.run(sql) }

  /// Adds one row to a table whose key is `id {serial}`, and returns that key.
  package func insert(_ sql: SQL) throws -> Int64 { try connection.insert(sql) }

  package func each(_ sql: SQL, _ body: (Row) throws -> Void) throws { _ = try connection.execute(sql, each: body) }

  package func all<Value>(_ sql: SQL, _ read: (Row) throws -> Value) throws -> [Value] {
    var values: [Value] = []
    try each(sql) { row in values.append(try read(row)) }
    return values
  }

  package func first<Value>(_ sql: SQL, _ read: (Row) throws -> Value) throws -> Value? {
    var value: Value?
    try each(sql) { row in
      if value == nil { value = try read(row) }
    }
    return value
  }

  /// The only column of every row.
  package func values<Value: SQLDecodable>(_ sql: SQL, as type: Value.Type = Value.self) throws -> [Value] {
    try all(sql) { try Value(from: $0, at: 0) }
  }

  /// The only column of the first row, or nil if there is no row or it is NULL.
  package func value<Value: SQLDecodable>(_ sql: SQL, as type: Value.Type = Value.self) throws -> Value? {
    try first(sql) { try Value?(from: $0, at: 0) } ?? nil
  }

  /// The result of a query that counts or sums. No row and NULL count as 0.
  package func count(_ sql: SQL) throws -> Int { try value(sql) ?? 0 }

  package func exists(_ sql: SQL) throws -> Bool { try first("\(sql) LIMIT 1") { _ in true } ?? false }

  /// Waits for the other nodes' transactions that hold the name, and holds it to the end of this one. Those that hold
  /// it `shared` do not wait for each other.
  package func lock(_ name: String, shared: Bool = false) throws {
    guard dialect == .postgres else { return }
    if shared {
      let isHeldAlready = !sharedLocks.insert(name).inserted
      if isHeldAlready { return }
    }
    let qualifiedName = "tocsin " + name
    let function: SQL = shared ? "pg_advisory_xact_lock_shared" : "pg_advisory_xact_lock"
    try run("SELECT \(function)(hashtext(\(qualifiedName)))")
  }

  /// Runs `hook` once the transaction is on disk, and never if it is rolled back.
  package func afterCommit(_ hook: @escaping @Sendable () -> Void) { hooks.append(hook) }

  /// Runs `body`. If it throws, its writes and its hooks are taken back, and the transaction can go on.
  package func withSavepoint<Value>(_ body: () throws -> Value) throws -> Value {
    let hooksBefore = hooks
    let locksBefore = sharedLocks
    try run("SAVEPOINT part")
    do {
      let value = try body()
      try run("RELEASE part")
      return value
    } catch {
      if case DatabaseError.unavailable = error { throw error }
      try run("ROLLBACK TO part")
      try run("RELEASE part")
      hooks = hooksBefore
      sharedLocks = locksBefore
      throw error
    }
  }

  func script(_ text: String) throws { try connection.script(text) }
}
