import TocsinSupport

/// A backup is a SQLite file that holds one moment of an installation, whichever database that runs on.
package enum Backup {
  /// Servers go on meanwhile. The file appears only once it is whole and checked.
  package static func write(_ location: DatabaseLocation, to path: String, migrations: [Migration]) throws -> [Move
    .Table]
  {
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

  /// It destroys nothing: PostgreSQL must be unused, and a SQLite file that it is `replacing` gets a new name.
  /// - Returns: The tables, and that name.
  package static func restore(_ path: String, to location: DatabaseLocation, replacing: Bool, migrations: [Migration])
    throws -> (
      tables: [Move.Table], former: String?
    )
  {
    guard case .sqlite(let target) = location else {
      guard case .postgres(let url) = location else { return ([], nil) }
      return try withCopy(of: path, beside: path, migrations: migrations) { copy, _ in
        (try Move.run(from: copy, to: url, migrations: migrations) { _, _, _ in }, nil)
      }
    }
    let lock = try Move.lock(target)
    defer { withExtendedLifetime(lock) {} }
    File.handOver(lock.path)
    guard replacing || !File.exists(target) else {
      throw DatabaseError.failed("\(target) exists. With --replace it is kept under another name.")
    }
    return try withCopy(of: path, beside: target, migrations: migrations) { copy, tables in
      let former = target + ".replaced-\(SystemClock().now.milliseconds)"
      // A log that stayed would be played into the restored file.
      for ending in ["", "-wal", "-shm"] where File.exists(target + ending) {
        try File.rename(target + ending, to: former + ending)
      }
      File.handOver(copy)
      try File.rename(copy, to: target)
      return (tables, File.exists(former) ? former : nil)
    }
  }

  private static func withDraft<Value>(beside path: String, _ body: (String) throws -> Value) throws -> Value {
    let draft = path + ".partial-" + Bytes.random(4).hex
    _ = try File(writing: draft, replacing: false)
    defer { for ending in ["", "-wal", "-shm", "-journal", "-lock"] { File.remove(draft + ending) } }
    return try body(draft)
  }

  private static func withCopy<Value>(
    of path: String, beside target: String, migrations: [Migration], _ body: (String, [Move.Table]) throws -> Value
  ) throws -> Value {
    try withDraft(beside: target) { draft in
      try snapshot(of: path, into: draft)
      return try body(draft, check(draft, named: path, migrations: migrations))
    }
  }

  /// Its connection only reads, so it never races the server's checkpoints.
  private static func snapshot(of path: String, into draft: String) throws {
    guard File.exists(path) else { throw DatabaseError.failed("There is no database at \(path).") }
    do { _ = try SQLiteConnection(path: path, writing: false).execute("VACUUM INTO \(draft)") { _ in } } catch {
      throw DatabaseError.failed("\(path) cannot be copied. \(error)")
    }
  }

  private static func check(_ path: String, named name: String, migrations: [Migration]) throws -> [Move.Table] {
    try Session(.sqlite(path: path), writing: false).transaction(writing: false) { file in
      let verdict = try file.first("PRAGMA integrity_check(1)") { $0.text(0) } ?? ""
      guard verdict == "ok" else { throw DatabaseError.failed("\(name) is damaged: \(verdict)") }
      guard try !file.appliedMigrations(knowing: migrations).isEmpty else {
        throw DatabaseError.failed("\(name) holds no data of Tocsin's.")
      }
      return try Move.tables(in: file)
    }
  }

  private static func download(_ location: DatabaseLocation, into draft: String, migrations: [Migration]) throws {
    try Session(location, writing: false, allowsStandby: true).transaction(writing: false) { source in
      try source.script("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL enable_seqscan = on")
      let applied = try source.appliedMigrations(knowing: migrations)
      guard !applied.isEmpty else { return }
      try Session(.sqlite(path: draft)).transaction { file in
        try file.migrate(to: migrations.filter { applied.contains($0.number) })
        try file.script("PRAGMA defer_foreign_keys = ON")
        for table in try Move.tables(in: file) { try copy(table.name, from: source, to: file) }
      }
    }
    // Without a log, the file opens from a folder that cannot be written.
    try SQLiteConnection(path: draft, writing: true).script("PRAGMA journal_mode = DELETE")
  }

  private static func copy(_ table: String, from source: Transaction, to file: Transaction) throws {
    let (name, columns) = (Move.identifier(table), try Move.columns(of: table, in: source))
    let list = columns.map(\.name).joined(separator: ", ")
    let insert = SQL(stringLiteral: "INSERT INTO \(name) (\(list)) VALUES ")
    try file.script("DELETE FROM \(name)")
    try source.script("DECLARE \(name) CURSOR FOR SELECT \(list) FROM \(name)")
    // Few rows at a time where they can hold a video or a large area.
    let count =
      columns.contains { ["attachment", "content", "shape", "points"].map(Move.identifier).contains($0.name) } ? 8 : 500
    var isDone = false
    while !isDone {
      isDone = true
      try source.each(SQL(stringLiteral: "FETCH \(count) FROM \(name)")) { row in
        try file.run("\(insert)\(list: columns.enumerated().map { row.isNull($0) ? SQLValue.null : $1.read(row, $0) })")
        isDone = false
      }
    }
    // An id is never used again, even if its row is gone.
    guard columns.contains(where: { $0.name == Move.identifier("id") }),
      let last = try source.number(
        "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence(\(table), 'id') AS regclass))")
    else { return }
    try file.run("DELETE FROM sqlite_sequence WHERE name = \(table)")
    try file.run("INSERT INTO sqlite_sequence VALUES (\(table), \(last))")
  }
}
