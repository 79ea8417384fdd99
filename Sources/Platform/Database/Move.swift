import TocsinSupport

/// Copies a whole SQLite installation into an unused PostgreSQL database, in one transaction.
package enum Move {
  package struct Table: Sendable {
    package let name: String
    package let rows: Int
  }

  private static let rowsPerProgressReport = 10_000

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
    let now = try connection.begin(writing: true) ?? SystemClock().now
    let target = Transaction(connection, now: now)
    try target.allowLongScans()
    try target.lock("migrations")
    guard try !target.hasMigrationsTable() else {
      throw DatabaseError.failed("Tocsin has already used that PostgreSQL database. Name an empty one.")
    }
    try target.migrate(to: migrations)

    let tables = try Session(.sqlite(path: path)).transaction { source in
      try source.migrate(to: migrations)
      let tables = try copyRows(from: source, to: target, on: connection, progress: progress)
      try copyLastIDs(from: source, to: target)
      return tables
    }
    try target.script("ANALYZE " + nameList(of: tables))
    try connection.commit()
    return tables
  }

  /// Keeps servers away from a SQLite file for as long as the returned file is open.
  static func lock(_ path: String) throws -> File {
    let lock = try File(writing: path + "-lock")
    guard lock.tryLock() else { throw DatabaseError.failed("A server is using \(path). Stop it first.") }
    return lock
  }

  private static func copyRows(
    from source: Transaction, to target: Transaction, on connection: PostgresConnection,
    progress: (Int, Int, String) -> Void
  ) throws -> [Table] {
    let tables = try source.sqliteTables()
    // Migrations leave rows of their own.
    try target.script("TRUNCATE " + nameList(of: tables))
    let total = tables.reduce(0) { sum, table in sum + table.rows }
    var copied = 0
    for table in tables {
      let name = table.name.asIdentifier
      let columns = try target.postgresColumns(of: table.name)
      try connection.copy(into: "\(name) (\(columns.nameList))") { addRow in
        try source.each(SQL(stringLiteral: "SELECT \(columns.nameList) FROM \(name)")) { row in
          try addRow(columns.values(in: row))
          copied += 1
          if copied.isMultiple(of: rowsPerProgressReport) { progress(copied, total, table.name) }
        }
      }
      let arrived = try target.rowCount(of: table.name)
      guard arrived == table.rows else {
        throw DatabaseError.failed("\(table.name) has \(table.rows) rows, but \(arrived) arrived. Nothing was kept.")
      }
      progress(copied, total, table.name)
    }
    return tables
  }

  /// An id is never used again, even if its row is gone.
  private static func copyLastIDs(from source: Transaction, to target: Transaction) throws {
    try source.each("SELECT name, seq FROM sqlite_sequence WHERE seq > 0") { row in
      let table: String = try row["name"]
      let lastID: Int64 = try row["seq"]
      try target.run("SELECT setval(CAST(pg_get_serial_sequence(\(table), 'id') AS regclass), \(lastID))")
    }
  }

  private static func nameList(of tables: [Table]) -> String {
    tables.map(\.name.asIdentifier).joined(separator: ", ")
  }
}
