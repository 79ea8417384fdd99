import TocsinCSQLite
import TocsinSupport

/// One connection to a SQLite file, in WAL mode with every commit synced.
final class SQLiteConnection: Connection {
  private final class Statement: Row {
    let handle: OpaquePointer?
    var isRunning = false

    init(_ handle: OpaquePointer?) {
      self.handle = handle
      super.init()
      names = (0..<sqlite3_column_count(handle)).map { String(cString: sqlite3_column_name(handle, $0)) }
    }

    deinit { sqlite3_finalize(handle) }

    override func isNull(_ column: Int) -> Bool { sqlite3_column_type(handle, Int32(column)) == SQLITE_NULL }
    override func int64(_ column: Int) -> Int64 { sqlite3_column_int64(handle, Int32(column)) }
    override func double(_ column: Int) -> Double { sqlite3_column_double(handle, Int32(column)) }
    override func append(_ column: Int, to bytes: inout Bytes) { bytes.append(contentsOf: raw(column)) }
    override func text(_ column: Int) -> String { String(decoding: raw(column), as: UTF8.self) }

    private func raw(_ column: Int) -> UnsafeRawBufferPointer {
      let start = sqlite3_column_blob(handle, Int32(column))
      return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(handle, Int32(column))))
    }
  }

  private static let configured = shim_disable_memory_statistics()
  private static let statementLimit = 400

  let dialect = Dialect.sqlite
  private var handle: OpaquePointer?
  private var statements: [String: Statement] = [:]

  init(path: String, writing: Bool) throws {
    _ = Self.configured
    let mode = writing ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY
    try check(sqlite3_open_v2(path, &handle, mode | SQLITE_OPEN_NOMUTEX, nil))
    sqlite3_busy_timeout(handle, 5000)
    guard writing else { return }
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
      try check(bind(value, at: Int32(offset + 1), in: statement.handle))
    }
    while case let result = sqlite3_step(statement.handle), result != SQLITE_DONE {
      if result == SQLITE_ROW { try each(statement) } else { try check(result) }
    }
    return Int(sqlite3_changes(handle))
  }

  func insert(_ sql: SQL) throws -> Int64 {
    _ = try execute(sql) { _ in }
    return sqlite3_last_insert_rowid(handle)
  }

  func script(_ text: String) throws { try check(sqlite3_exec(handle, dialect.translate(text), nil, nil, nil)) }

  func begin(writing: Bool) throws -> Instant? {
    _ = try execute(writing ? "BEGIN IMMEDIATE" : "BEGIN") { _ in }
    return nil
  }

  func commit() throws { _ = try execute("COMMIT") { _ in } }

  func rollback() { if sqlite3_get_autocommit(handle) == 0 { _ = try? execute("ROLLBACK") { _ in } } }

  private func prepared(_ text: String) throws -> Statement {
    if let known = statements[text], !known.isRunning { return known }
    var made: OpaquePointer?
    try check(sqlite3_prepare_v3(handle, dialect.translate(text), -1, UInt32(SQLITE_PREPARE_PERSISTENT), &made, nil))
    if statements.count >= Self.statementLimit { statements = [:] }
    let statement = Statement(made)
    statements[text] = statement
    return statement
  }

  private func bind(_ value: SQLValue, at index: Int32, in statement: OpaquePointer?) -> Int32 {
    switch value {
    case .null: return sqlite3_bind_null(statement, index)
    case .int(let number): return sqlite3_bind_int64(statement, index, number)
    case .double(let number): return sqlite3_bind_double(statement, index, number)
    case .text(var text): return text.withUTF8 { shim_bind_text(statement, index, $0.baseAddress, UInt64($0.count)) }
    case .bytes(let bytes): return shim_bind_blob(statement, index, bytes, UInt64(bytes.count))
    case .ints(let numbers):
      return bind(.text("[\(numbers.lazy.map { String($0) }.joined(separator: ","))]"), at: index, in: statement)
    }
  }

  private func check(_ result: Int32) throws {
    guard result != SQLITE_OK else { return }
    let message = "SQLite: \(String(cString: sqlite3_errmsg(handle)))"
    switch result & 0xFF {
    case SQLITE_FULL, SQLITE_IOERR: throw DatabaseError.unavailable("\(message). Is the disk full?")
    case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_CANTOPEN, SQLITE_READONLY, SQLITE_NOMEM, SQLITE_PROTOCOL:
      throw DatabaseError.unavailable(message)
    default: throw DatabaseError.failed(message)
    }
  }
}
