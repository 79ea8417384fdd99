import TocsinSupport

/// Copies a whole SQLite installation into an unused PostgreSQL database, in one transaction.
package enum Move {
  package struct Table: Sendable {
    package let name: String
    package let rows: Int
  }

  /// The file stays as it was, but for migrations that it lacked.
  /// - Parameter progress: Gets the rows copied, the rows in all, and the table at hand.
  /// - Returns: The tables, whose rows were counted on both sides.
  package static func run(
    from path: String, to url: String, migrations: [Migration], progress: (Int, Int, String) -> Void
  ) throws -> [Table] {
    guard File.exists(path) else { throw DatabaseError.failed("There is no database at \(path).") }
    let lock = try lock(path)
    defer { withExtendedLifetime(lock) {} }
    let connection = try PostgresConnection(url: url)
    let target = Transaction(connection, now: try connection.begin(writing: true) ?? SystemClock().now)
    try target.script("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL enable_seqscan = on")
    try target.lock("migrations")
    guard try !target.exists("SELECT 1 WHERE to_regclass('migrations') IS NOT NULL") else {
      throw DatabaseError.failed("Tocsin has already used that PostgreSQL database. Name an empty one.")
    }
    try target.migrate(to: migrations)
    let tables = try Session(.sqlite(path: path)).transaction { source in
      try source.migrate(to: migrations)
      return try copy(source, to: target, on: connection, progress)
    }
    try target.script("ANALYZE " + tables.map { identifier($0.name) }.joined(separator: ", "))
    try connection.commit()
    return tables
  }

  /// Keeps servers away from a SQLite file for as long as it is held.
  static func lock(_ path: String) throws -> File {
    let lock = try File(writing: path + "-lock")
    guard lock.tryLock() else { throw DatabaseError.failed("A server is using \(path). Stop it first.") }
    return lock
  }

  private static func copy(
    _ source: Transaction, to target: Transaction, on connection: PostgresConnection,
    _ progress: (Int, Int, String) -> Void
  ) throws -> [Table] {
    let tables = try tables(in: source)
    // Migrations leave rows of their own.
    try target.script("TRUNCATE " + tables.map { identifier($0.name) }.joined(separator: ", "))
    var done = 0
    let total = tables.reduce(0) { $0 + $1.rows }
    for table in tables {
      let columns = try columns(of: table.name, in: target)
      let (name, list) = (identifier(table.name), columns.map(\.name).joined(separator: ", "))
      try connection.copy(into: "\(name) (\(list))") { add in
        try source.each(SQL(stringLiteral: "SELECT \(list) FROM \(name)")) { row in
          try add(columns.enumerated().map { row.isNull($0) ? .null : $1.read(row, $0) })
          done += 1
          if done % 10_000 == 0 { progress(done, total, table.name) }
        }
      }
      let arrived = try count(table.name, in: target)
      guard arrived == table.rows else {
        throw DatabaseError.failed("\(table.name) has \(table.rows) rows, but \(arrived) arrived. Nothing was kept.")
      }
      progress(done, total, table.name)
    }
    // An id is never used again, even if its row is gone.
    try source.each("SELECT name, seq FROM sqlite_sequence WHERE seq > 0") {
      try target.run("SELECT setval(CAST(pg_get_serial_sequence(\($0.text(0)), 'id') AS regclass), \($0.int64(1)))")
    }
    return tables
  }

  /// Those of a SQLite file, in the order of their making, which puts a table after those that it refers to.
  static func tables(in file: Transaction) throws -> [Table] {
    try file.all("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid") {
      $0.text(0)
    }
    .map { Table(name: $0, rows: try count($0, in: file)) }
  }

  static func columns(of table: String, in postgres: Transaction) throws -> [(
    name: String, read: (Row, Int) -> SQLValue
  )] {
    try postgres.all(
      """
      SELECT CAST(attname AS TEXT), format_type(atttypid, NULL) FROM pg_attribute
      WHERE attrelid = to_regclass(\(table)) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """
    ) { (name: identifier($0.text(0)), read: reader(for: $0.text(1))) }
  }

  private static func reader(for type: String) -> (Row, Int) -> SQLValue {
    switch type {
    case "bigint": { .int($0.int64($1)) }
    case "double precision": { .double($0.double($1)) }
    case "text": { .text($0.text($1)) }
    default: { .bytes($0.bytes($1)) }
    }
  }

  private static func count(_ table: String, in db: Transaction) throws -> Int {
    Int(try db.number(SQL(stringLiteral: "SELECT COUNT(*) FROM \(identifier(table))")) ?? 0)
  }

  static func identifier(_ name: String) -> String { "\"" + name.replacing("\"", with: "\"\"") + "\"" }
}
