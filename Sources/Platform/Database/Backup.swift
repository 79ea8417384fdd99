import TocsinSupport

/// A backup is a SQLite file that holds one moment of an installation, whichever database that runs on.
package enum Backup {
  /// A database in use is the file itself, its write-ahead log and that log's index.
  private static let databaseEndings = ["", "-wal", "-shm"]
  private static let draftEndings = databaseEndings + ["-journal", "-lock"]

  /// A column of one of these names can hold a video or a large area, so few such rows are fetched at a time.
  private static let largeColumns = ["attachment", "content", "shape", "points"]
  private static let largeRowsPerFetch = 8
  private static let rowsPerFetch = 500

  /// Writes a backup while the servers go on. The file appears only once it is whole and checked.
  package static func write(
    _ location: DatabaseLocation, to path: String, migrations: [Migration]
  ) throws -> [Move.Table] {
    guard !File.exists(path) else { throw DatabaseError.failed("\(path) exists already. Name a new file.") }
    return try withDraft(beside: path) { draft in
      switch location {
      case .sqlite(let source): try snapshot(of: source, into: draft)
      case .postgres: try download(location, into: draft, migrations: migrations)
      }
      let tables = try check(draft, named: "The database", migrations: migrations)
      try File.rename(draft, to: path)
      return tables
    }
  }

  /// A restore destroys nothing: PostgreSQL must be unused, and a SQLite file that it is `replacing` gets a new name.
  /// - Parameter prepare: It changes the migrated copy before any server can open it.
  /// - Returns: The tables, and that name.
  package static func restore(
    _ path: String, to location: DatabaseLocation, replacing: Bool, migrations: [Migration],
    prepare: (Transaction) throws -> Void = { _ in }
  ) throws -> (tables: [Move.Table], former: String?) {
    switch location {
    case .postgres(let url):
      let tables = try withCheckedCopy(of: path, beside: path, migrations: migrations, prepare: prepare) { copy, _ in
        try Move.run(from: copy, to: url, migrations: migrations) { _, _, _ in }
      }
      return (tables, nil)
    case .sqlite(let target):
      let lock = try Move.lock(target)
      defer { withExtendedLifetime(lock) {} }
      File.handOver(lock.path)
      guard replacing || !File.exists(target) else {
        throw DatabaseError.failed("\(target) exists. With --replace it is kept under another name.")
      }
      return try withCheckedCopy(of: path, beside: target, migrations: migrations, prepare: prepare) { copy, tables in
        let former = try setAside(target)
        File.handOver(copy)
        try File.rename(copy, to: target)
        return (tables, former)
      }
    }
  }

  /// Renames a SQLite file, and returns its new name or nil if there was no such file.
  private static func setAside(_ path: String) throws -> String? {
    let newName = path + ".replaced-\(SystemClock().now.milliseconds)"
    // A log that stayed would be played into the restored file.
    for ending in databaseEndings where File.exists(path + ending) {
      try File.rename(path + ending, to: newName + ending)
    }
    return File.exists(newName) ? newName : nil
  }

  /// Lends `body` the name of a new, empty file, and removes whatever is left under that name afterwards.
  private static func withDraft<Value>(beside path: String, _ body: (String) throws -> Value) throws -> Value {
    let draft = "\(path).partial-\(Bytes.random(4).hex)"
    _ = try File(writing: draft, replacing: false)
    defer {
      for ending in draftEndings { File.remove(draft + ending) }
    }
    return try body(draft)
  }

  private static func withCheckedCopy<Value>(
    of path: String, beside target: String, migrations: [Migration], prepare: (Transaction) throws -> Void,
    _ body: (String, [Move.Table]) throws -> Value
  ) throws -> Value {
    try withDraft(beside: target) { draft in
      try checkIsWhole(path)
      try snapshot(of: path, into: draft)
      let tables = try check(draft, named: path, migrations: migrations)
      try Session(.sqlite(path: draft)).transaction { file in
        // It is migrated first, since a newer table has given out ids too.
        try file.migrate(to: migrations)
        try RestoredIDs.start(in: file)
        try prepare(file)
      }
      // This folds the log into the file, which is about to be renamed without it.
      try SQLiteConnection(path: draft, writing: true).script("PRAGMA journal_mode = DELETE")
      return try body(draft, tables)
    }
  }

  /// SQLite reads a page that is cut short as if it ended in zeros, and blames a copy's target for a missing one.
  private static func checkIsWhole(_ path: String) throws {
    guard File.exists(path) else { throw DatabaseError.failed("There is no database at \(path).") }
    do {
      try Session(.sqlite(path: path), writing: false).transaction(writing: false) { file in
        _ = try file.count("SELECT COUNT(*) FROM sqlite_master")
        guard try File(reading: path).size.isMultiple(of: file.count("PRAGMA page_size")) else {
          throw DatabaseError.failed("Its last page is not whole.")
        }
      }
    } catch {
      throw DatabaseError.failed("\(path) is cut off, damaged or unreadable. \(error)")
    }
  }

  /// Copies a SQLite file through a connection that only reads, and so never races the server's checkpoints.
  private static func snapshot(of path: String, into draft: String) throws {
    guard File.exists(path) else { throw DatabaseError.failed("There is no database at \(path).") }
    do {
      let connection = try SQLiteConnection(path: path, writing: false)
      try connection.run("VACUUM INTO \(draft)")
    } catch {
      throw DatabaseError.failed("\(path) cannot be copied. \(error)")
    }
  }

  /// Refuses a file that is damaged or is not Tocsin's, and returns the tables of any other.
  private static func check(_ path: String, named name: String, migrations: [Migration]) throws -> [Move.Table] {
    try Session(.sqlite(path: path), writing: false).transaction(writing: false) { file in
      let verdict = try file.value("PRAGMA integrity_check(1)", as: String.self) ?? ""
      guard verdict == "ok" else { throw DatabaseError.failed("\(name) is damaged: \(verdict)") }
      guard try !file.appliedMigrations(knowing: migrations).isEmpty else {
        throw DatabaseError.failed("\(name) holds no data of Tocsin's.")
      }
      return try file.sqliteTables()
    }
  }

  /// Copies one snapshot of a PostgreSQL database into a SQLite file.
  private static func download(_ location: DatabaseLocation, into draft: String, migrations: [Migration]) throws {
    try Session(location, writing: false, allowsStandby: true).transaction(writing: false) { source in
      try source.allowLongScans()
      let applied = try source.appliedMigrations(knowing: migrations)
      guard !applied.isEmpty else { return }
      try Session(.sqlite(path: draft)).transaction { file in
        try file.migrate(to: migrations.filter { applied.contains($0.number) })
        try file.script("PRAGMA defer_foreign_keys = ON")
        for table in try file.sqliteTables() {
          let columns = try source.postgresColumns(of: table.name)
          try copyRows(of: table.name, columns: columns, from: source, to: file)
          if columns.contains(where: { $0.name == "id" }) { try copyLastID(of: table.name, from: source, to: file) }
        }
      }
    }
    // Without a log, the file opens from a folder that cannot be written.
    try SQLiteConnection(path: draft, writing: true).script("PRAGMA journal_mode = DELETE")
  }

  private static func copyRows(
    of table: String, columns: [CopiedColumn], from source: Transaction, to file: Transaction
  ) throws {
    let name = table.asIdentifier
    let hasLargeRows = columns.contains { largeColumns.contains($0.name) }
    let fetchSize = hasLargeRows ? largeRowsPerFetch : rowsPerFetch
    let fetch = SQL(stringLiteral: "FETCH \(fetchSize) FROM \(name)")
    let insert = SQL(stringLiteral: "INSERT INTO \(name) (\(columns.nameList)) VALUES ")
    // Migrations leave rows of their own.
    try file.script("DELETE FROM \(name)")
    try source.script("DECLARE \(name) CURSOR FOR SELECT \(columns.nameList) FROM \(name)")
    var fetchedRows: Int
    repeat {
      fetchedRows = 0
      try source.each(fetch) { row in
        try file.run("\(insert)\(list: columns.values(in: row))")
        fetchedRows += 1
      }
    } while fetchedRows > 0
  }

  /// An id is never used again, even if its row is gone.
  private static func copyLastID(of table: String, from source: Transaction, to file: Transaction) throws {
    let query: SQL = "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence(\(table), 'id') AS regclass))"
    guard let lastID = try source.value(query, as: Int64.self) else { return }
    try file.run("DELETE FROM sqlite_sequence WHERE name = \(table)")
    try file.run("INSERT INTO sqlite_sequence VALUES (\(table), \(lastID))")
  }
}
