/// A column of a table that is copied from one database to the other.
struct CopiedColumn {
  let name: String
  /// The type, as PostgreSQL names it.
  private let type: ColumnType

  private enum ColumnType: String {
    case bigint, text, bytea
    case double = "double precision"
  }

  init(name: String, postgresType: String) {
    self.name = name
    type = ColumnType(rawValue: postgresType) ?? .bytea
  }

  fileprivate func value(in row: Row, at position: Int) -> SQLValue {
    if row.isNull(position) { return .null }
    switch type {
    case .bigint: return .int(row.int64(position))
    case .double: return .double(row.double(position))
    case .text: return .text(row.text(position))
    case .bytea: return .bytes(row.bytes(position))
    }
  }
}

extension [CopiedColumn] {
  /// The names, as a statement lists them.
  var nameList: String { map(\.name.asIdentifier).joined(separator: ", ") }

  /// The values of a row that was selected with `nameList`.
  func values(in row: Row) -> [SQLValue] {
    enumerated().map { position, column in column.value(in: row, at: position) }
  }
}

extension String {
  /// This name in quotes, to stand for a table or a column in a statement.
  var asIdentifier: String { "\"" + replacing("\"", with: "\"\"") + "\"" }
}

extension Transaction {
  /// The tables of a SQLite file in the order of their making, which puts a table after those that it refers to.
  func sqliteTables() throws -> [Move.Table] {
    let names: [String] = try values(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid")
    return try names.map { name in Move.Table(name: name, rows: try rowCount(of: name)) }
  }

  func postgresColumns(of table: String) throws -> [CopiedColumn] {
    let query: SQL = """
      SELECT CAST(attname AS TEXT) AS name, format_type(atttypid, NULL) AS type FROM pg_attribute
      WHERE attrelid = to_regclass(\(table)) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """
    return try all(query) { row in try CopiedColumn(name: row["name"], postgresType: row["type"]) }
  }

  func rowCount(of table: String) throws -> Int {
    try count(SQL(stringLiteral: "SELECT COUNT(*) FROM \(table.asIdentifier)"))
  }

  /// Lets this transaction on PostgreSQL read whole tables and take its time, which those of a server must not.
  func allowLongScans() throws {
    try script("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL enable_seqscan = on")
  }
}
