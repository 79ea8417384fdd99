import TocsinSupport

/// One session with a database, used by one thread.
protocol Connection: AnyObject {
  var dialect: Dialect { get }
  /// Returns the number of rows that were changed.
  func execute(_ sql: SQL, each: (Row) throws -> Void) throws -> Int
  /// Runs statements that take no values.
  func script(_ text: String) throws
  /// Starts a transaction. Returns the database's time, if it has a clock that all nodes share.
  func begin(writing: Bool) throws -> Instant?
  func commit() throws
  func rollback()
  /// Adds one row, and returns its serial key.
  func insert(_ sql: SQL) throws -> Int64
}

extension Connection {
  /// Runs a statement whose rows are not wanted, and returns the number of rows that were changed.
  @discardableResult func run(_ sql: SQL) throws -> Int { try execute(sql) { _ in } }
}
