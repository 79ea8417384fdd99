import Glibc
import TocsinCPostgres
import TocsinSupport

/// One connection to PostgreSQL, with prepared statements and binary values. It reconnects between transactions.
final class PostgresConnection: Connection {
  private struct StatementKey: Hashable {
    let text: String
    let types: [Oid]
  }

  private static let statementLimit = 400
  /// The SQLSTATE of a write on a server that takes none.
  private static let readOnlyState = "25006"

  let dialect = Dialect.postgres
  private let url: String
  private let allowsStandby: Bool
  /// Set when the server has refused a write as read-only. The next transaction then looks for the primary again.
  private var isOnStandby = false
  private var handle: OpaquePointer?
  private var statements: [StatementKey: String] = [:]

  /// - Parameter allowsStandby: Whether a server that takes no writes will do. Of several hosts in the URL, the
  ///   connection otherwise goes to the primary.
  init(url: String, allowsStandby: Bool = false) throws {
    self.url = url
    self.allowsStandby = allowsStandby
    try connect()
  }

  deinit { PQfinish(handle) }

  private func connect() throws {
    PQfinish(handle)
    statements = [:]
    isOnStandby = false
    // What the URL says overrides the defaults before it.
    let settings = [
      ("connect_timeout", "5"), ("keepalives_idle", "5"), ("keepalives_interval", "2"), ("keepalives_count", "3"),
      ("tcp_user_timeout", "10000"), ("application_name", "tocsin"),
      ("target_session_attrs", allowsStandby ? "any" : "read-write"), ("dbname", url), ("client_encoding", "UTF8"),
    ]
    let (keys, values) = (settings.map { strdup($0.0) }, settings.map { strdup($0.1) })
    defer { for text in keys + values { free(text) } }
    handle = PQconnectdbParams(keys.map { UnsafePointer($0) } + [nil], values.map { UnsafePointer($0) } + [nil], 1)
    guard PQstatus(handle) == CONNECTION_OK else { throw failure(nil) }
    PQsetNoticeProcessor(handle, { _, _ in }, nil)
    // A node that freezes inside a transaction must not keep its locks. Every query here is meant to follow an index,
    // whatever the statistics of a table that has just grown a thousandfold say.
    try script(
      """
      SET idle_in_transaction_session_timeout = '8s'; SET jit = off; SET enable_seqscan = off;
      SET enable_bitmapscan = off; SET max_parallel_workers_per_gather = 0;
      SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
      """)
  }

  func execute(_ sql: SQL, each: (Row) throws -> Void) throws -> Int {
    var arena = Bytes()
    let parameters = sql.values.map { value in
      let start = arena.count
      return (type: value.encodeForPostgres(into: &arena), range: start..<arena.count)
    }
    let name = try prepared(StatementKey(text: sql.text, types: parameters.map(\.type)))
    arena.append(0)
    let result = try checked(
      arena.withUnsafeBytes { bytes in
        let base = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
        return PQexecPrepared(
          handle, name, Int32(parameters.count),
          parameters.map { $0.type == 0 ? nil : base?.advanced(by: $0.range.lowerBound) },
          parameters.map { Int32(clamping: $0.range.count) }, parameters.map { _ in 1 }, 1)
      })
    try result.forEachRow(each)
    return result.changes
  }

  func insert(_ sql: SQL) throws -> Int64 {
    var id: Int64 = 0
    _ = try execute("\(sql) RETURNING id") { id = $0.int64(0) }
    return id
  }

  func script(_ text: String) throws { _ = try checked(PQexec(handle, dialect.translate(text))) }

  func begin(writing: Bool) throws -> Instant? {
    let text = """
      BEGIN \(writing ? "" : "ISOLATION LEVEL REPEATABLE READ READ ONLY");
      SELECT CAST(EXTRACT(epoch FROM clock_timestamp()) * 1000 AS BIGINT)
      """
    // A connection that the server dropped while idle shows it only when used, and nothing is lost by a second try.
    var result = isOnStandby ? nil : try? checked(PQexec(handle, text))
    if result == nil {
      try connect()
      result = try checked(PQexec(handle, text))
    }
    if statements.count >= Self.statementLimit {
      try script("DEALLOCATE ALL")
      statements = [:]
    }
    var now: Instant?
    result?.forEachRow { now = Int64($0.text(0)).map(Instant.init) }
    return now
  }

  func commit() throws {
    guard PQtransactionStatus(handle) != PQTRANS_INERROR else {
      throw DatabaseError.failed("The transaction has failed")
    }
    _ = try checked(PQexec(handle, "COMMIT"))
  }

  func rollback() { PQclear(PQexec(handle, "ROLLBACK")) }

  var socket: Int32 { PQsocket(handle) }

  /// Takes the notifications that have come, without waiting.
  func wasNotifiedByOthers() throws -> Bool {
    guard PQconsumeInput(handle) == 1 else { throw failure(nil) }
    var byOthers = false
    while let notice = PQnotifies(handle) {
      byOthers = byOthers || notice.pointee.be_pid != PQbackendPID(handle)
      PQfreemem(notice)
    }
    return byOthers
  }

  /// Streams the rows that `rows` adds into a table, in the binary format of `COPY`.
  func copy(into table: String, _ rows: (_ add: ([SQLValue]) throws -> Void) throws -> Void) throws {
    let opened = PQexec(handle, "COPY \(table) FROM STDIN (FORMAT binary)")
    defer { PQclear(opened) }
    guard PQresultStatus(opened) == PGRES_COPY_IN else { throw failure(opened) }
    var (buffer, field) = ("PGCOPY\n".bytes + [0xFF, 13, 10] + Bytes(repeating: 0, count: 9), Bytes())
    func put(_ number: some FixedWidthInteger) { withUnsafeBytes(of: number.bigEndian) { buffer += $0 } }
    func flush() throws {
      guard PQputCopyData(handle, buffer, Int32(buffer.count)) == 1 else { throw failure(nil) }
      buffer.removeAll(keepingCapacity: true)
    }
    try rows { values in
      put(Int16(values.count))
      for value in values {
        field.removeAll(keepingCapacity: true)
        put(value.encodeForPostgres(into: &field) == 0 ? -1 : Int32(field.count))
        buffer += field
      }
      if buffer.count > 1 << 16 { try flush() }
    }
    put(Int16(-1))
    try flush()
    guard PQputCopyEnd(handle, nil) == 1 else { throw failure(nil) }
    while let result = PQgetResult(handle) { _ = try checked(result) }
  }

  private func prepared(_ key: StatementKey) throws -> String {
    if let name = statements[key] { return name }
    let name = "s\(statements.count)"
    _ = try checked(PQprepare(handle, name, dialect.translate(key.text), Int32(key.types.count), key.types))
    statements[key] = name
    return name
  }

  private func checked(_ handle: OpaquePointer?) throws -> PostgresResult {
    let result = PostgresResult(handle)
    guard [PGRES_COMMAND_OK, PGRES_TUPLES_OK].contains(PQresultStatus(handle)) else {
      throw withExtendedLifetime(result) { failure(handle) }
    }
    return result
  }

  private func failure(_ result: OpaquePointer?) -> DatabaseError {
    func field(_ code: Unicode.Scalar) -> String? {
      PQresultErrorField(result, Int32(code.value)).map { String(cString: $0) }
    }
    // Only the primary message: the detail can quote a row's values.
    let primary = field("M") ?? String(String(cString: PQerrorMessage(handle)).prefix { $0 != "\n" })
    let (message, state) = ("PostgreSQL: \(primary)", field("C") ?? "08")
    if state == Self.readOnlyState { isOnStandby = true }
    if state == "23505" || state.hasPrefix("40") { return .contended(message) }
    let isOutage = ["08", "25", "53", "55", "57", "58"].contains(where: state.hasPrefix)
    return isOutage || PQstatus(handle) != CONNECTION_OK ? .unavailable(message) : .failed(message)
  }
}
