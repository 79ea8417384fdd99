import TocsinCSQLite
import TocsinSupport

/// One connection to a SQLite file, in WAL mode with every commit synced.
final class SQLiteConnection: Connection {
  /// Reading this configures the library, once, before its first connection.
  private static let configured = shim_disable_memory_statistics()
  /// Once this many statements are prepared, all are dropped, so that statements built on the fly cannot pile up.
  private static let statementLimit = 400
  /// A connection waits this many milliseconds for another one's lock.
  private static let busyTimeout: Int32 = 5000

  let dialect = Dialect.sqlite
  private var handle: OpaquePointer?
  private var statements: [String: SQLiteStatement] = [:]

  init(path: String, writing: Bool) throws {
    _ = Self.configured
    let mode = writing ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY
    try check(sqlite3_open_v2(path, &handle, mode | SQLITE_OPEN_NOMUTEX, nil))
    sqlite3_busy_timeout(handle, Self.busyTimeout)
    guard writing else { return }
    // The writer caches 24,000 KiB. Its log is folded into the file every 2,000 pages, and then cut back to 64 MiB.
    try script(
      """
      PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;
      PRAGMA cache_size = -24000; PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 67108864
      """)
  }

  deinit {
    statements = [:]
    sqlite3_close_v2(handle)
  }

  func execute(_ sql: SQL, each: (Row) throws -> Void) throws -> Int {
    let statement = try prepared(sql.text)
    statement.isRunning = true
    defer {
      sqlite3_reset(statement.handle)
      statement.isRunning = false
    }
    for (offset, value) in sql.values.enumerated() {
      try check(statement.bind(value, at: Int32(offset + 1)))
    }
    while true {
      let result = sqlite3_step(statement.handle)
      switch result {
      case SQLITE_ROW: try each(statement)
      case SQLITE_DONE: return Int(sqlite3_changes(handle))
      default: try check(result)
      }
    }
  }

  func insert(_ sql: SQL) throws -> Int64 {
    try run(sql)
    return sqlite3_last_insert_rowid(handle)
  }

  func script(_ text: String) throws { try check(sqlite3_exec(handle, dialect.translate(text), nil, nil, nil)) }

  func begin(writing: Bool) throws -> Instant? {
    try run(writing ? "BEGIN IMMEDIATE" : "BEGIN")
    return nil
  }

  func commit() throws { try run("COMMIT") }

  func rollback() {
    // After some errors, SQLite has rolled back by itself.
    let isInTransaction = sqlite3_get_autocommit(handle) == 0
    if isInTransaction { _ = try? run("ROLLBACK") }
  }

  private func prepared(_ text: String) throws -> SQLiteStatement {
    if let known = statements[text], !known.isRunning { return known }
    var made: OpaquePointer?
    let wholeText: Int32 = -1
    let flags = UInt32(SQLITE_PREPARE_PERSISTENT)
    try check(sqlite3_prepare_v3(handle, dialect.translate(text), wholeText, flags, &made, nil))
    if statements.count >= Self.statementLimit { statements = [:] }
    let statement = SQLiteStatement(made)
    statements[text] = statement
    return statement
  }

  private func check(_ result: Int32) throws {
    guard result != SQLITE_OK else { return }
    let message = "SQLite: \(String(cString: sqlite3_errmsg(handle)))"
    // An extended result code has the primary one in its lowest byte.
    switch result & 0xFF {
    case SQLITE_FULL, SQLITE_IOERR:
      throw DatabaseError.unavailable("\(message). Is the disk full?")
    case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_CANTOPEN, SQLITE_READONLY, SQLITE_NOMEM, SQLITE_PROTOCOL:
      throw DatabaseError.unavailable(message)
    default:
      throw DatabaseError.failed(message)
    }
  }
}
