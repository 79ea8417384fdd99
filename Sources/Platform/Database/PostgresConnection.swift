import Glibc
import TocsinCPostgres
import TocsinSupport

/// One connection to PostgreSQL, with prepared statements and binary values. It reconnects between transactions.
final class PostgresConnection: Connection {
  private struct StatementKey: Hashable {
    let text: String
    let types: [Oid]
  }

  private struct Parameter {
    let type: Oid
    /// Where its bytes are among those of all the statement's parameters.
    let range: Range<Int>
  }

  /// Once this many statements are prepared, all are dropped, so that statements built on the fly cannot pile up.
  private static let statementLimit = 400
  /// libpq's number for the binary format of values.
  private static let binaryFormat: Int32 = 1
  /// `COPY` sends its rows once more than this many bytes have gathered.
  private static let copyChunkSize = 65536

  let dialect = Dialect.postgres
  private let url: String
  private let allowsStandby: Bool
  /// Whether the server has refused a write as read-only. The next transaction then looks for the primary again.
  private var isOnStandby = false
  private var handle: OpaquePointer?
  private var statementNames: [StatementKey: String] = [:]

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
    statementNames = [:]
    isOnStandby = false
    // What the URL says overrides the defaults before it. The timeouts notice a dead server within about ten seconds.
    handle = Self.open([
      "connect_timeout": "5",
      "keepalives_idle": "5",
      "keepalives_interval": "2",
      "keepalives_count": "3",
      "tcp_user_timeout": "10000",
      "application_name": "tocsin",
      "target_session_attrs": allowsStandby ? "any" : "read-write",
      "dbname": url,
      "client_encoding": "UTF8",
    ])
    guard PQstatus(handle) == CONNECTION_OK else { throw failure(nil) }
    // libpq would otherwise print the server's notices.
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

  private static func open(_ settings: KeyValuePairs<String, String>) -> OpaquePointer? {
    let keys = settings.map { strdup($0.key) }
    let values = settings.map { strdup($0.value) }
    defer {
      for text in keys + values { free(text) }
    }
    func terminated(_ texts: [UnsafeMutablePointer<CChar>?]) -> [UnsafePointer<CChar>?] {
      texts.map { UnsafePointer($0) } + [nil]
    }
    let readsDBNameAsURL: Int32 = 1
    return PQconnectdbParams(terminated(keys), terminated(values), readsDBNameAsURL)
  }

  func execute(_ sql: SQL, each: (Row) throws -> Void) throws -> Int {
    var encoded = Bytes()
    let parameters = sql.values.map { value in
      let start = encoded.count
      let type = value.encodeForPostgres(into: &encoded)
      return Parameter(type: type, range: start..<encoded.count)
    }
    // An empty buffer may have no address, and libpq would take an empty value without one for NULL.
    encoded.append(0)
    let name = try prepared(StatementKey(text: sql.text, types: parameters.map(\.type)))
    let result = try checked(send(name, parameters: parameters, encoded: encoded))
    try result.forEachRow(each)
    return result.changes
  }

  private func send(_ statement: String, parameters: [Parameter], encoded: Bytes) -> OpaquePointer? {
    let lengths = parameters.map { Int32(clamping: $0.range.count) }
    let formats = parameters.map { _ in Self.binaryFormat }
    return encoded.withUnsafeBytes { bytes in
      let base = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
      let addresses = parameters.map { parameter in
        parameter.type == PostgresType.unspecified ? nil : base?.advanced(by: parameter.range.lowerBound)
      }
      return PQexecPrepared(handle, statement, Int32(parameters.count), addresses, lengths, formats, Self.binaryFormat)
    }
  }

  func insert(_ sql: SQL) throws -> Int64 {
    var id: Int64 = 0
    _ = try execute("\(sql) RETURNING id") { row in id = try row["id"] }
    return id
  }

  func script(_ text: String) throws { _ = try checked(PQexec(handle, dialect.translate(text))) }

  func begin(writing: Bool) throws -> Instant? {
    let mode = writing ? "" : "ISOLATION LEVEL REPEATABLE READ READ ONLY"
    let result = try runReconnecting(
      """
      BEGIN \(mode);
      SELECT CAST(EXTRACT(epoch FROM clock_timestamp()) * 1000 AS BIGINT) AS milliseconds
      """)
    if statementNames.count >= Self.statementLimit {
      try script("DEALLOCATE ALL")
      statementNames = [:]
    }
    var now: Instant?
    try result.forEachRow { row in
      // A statement that is not prepared returns its values as text.
      let digits: String = try row["milliseconds"]
      now = Int64(digits).map(Instant.init(milliseconds:))
    }
    return now
  }

  /// A connection that the server dropped while idle shows it only when used, so this tries once more on a new one.
  /// That is safe only between transactions.
  private func runReconnecting(_ text: String) throws -> PostgresResult {
    if !isOnStandby, let result = try? checked(PQexec(handle, text)) { return result }
    try connect()
    return try checked(PQexec(handle, text))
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
    while let notification = PQnotifies(handle) {
      if notification.pointee.be_pid != PQbackendPID(handle) { byOthers = true }
      PQfreemem(notification)
    }
    return byOthers
  }

  /// Streams the rows that `rows` adds into a table, with `COPY`.
  func copy(into table: String, _ rows: (_ add: ([SQLValue]) throws -> Void) throws -> Void) throws {
    let opened = PQexec(handle, "COPY \(table) FROM STDIN (FORMAT binary)")
    defer { PQclear(opened) }
    guard PQresultStatus(opened) == PGRES_COPY_IN else { throw failure(opened) }
    var encoder = PostgresCopyEncoder()
    func flush() throws {
      guard PQputCopyData(handle, encoder.output, Int32(encoder.output.count)) == 1 else { throw failure(nil) }
      encoder.output.removeAll(keepingCapacity: true)
    }
    try rows { values in
      encoder.addRow(values)
      if encoder.output.count > Self.copyChunkSize { try flush() }
    }
    encoder.finish()
    try flush()
    guard PQputCopyEnd(handle, nil) == 1 else { throw failure(nil) }
    while let result = PQgetResult(handle) {
      _ = try checked(result)
    }
  }

  /// Returns the name under which the server knows a statement.
  private func prepared(_ key: StatementKey) throws -> String {
    if let name = statementNames[key] { return name }
    let name = "s\(statementNames.count)"
    _ = try checked(PQprepare(handle, name, dialect.translate(key.text), Int32(key.types.count), key.types))
    statementNames[key] = name
    return name
  }

  /// Takes ownership of a result, and throws if it is an error.
  private func checked(_ resultHandle: OpaquePointer?) throws -> PostgresResult {
    let result = PostgresResult(resultHandle)
    let status = PQresultStatus(resultHandle)
    guard status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK else {
      throw withExtendedLifetime(result) { failure(resultHandle) }
    }
    return result
  }

  /// The error of a result, or else that of the connection.
  private func failure(_ result: OpaquePointer?) -> DatabaseError {
    func field(_ code: Unicode.Scalar) -> String? {
      PQresultErrorField(result, Int32(code.value)).map { String(cString: $0) }
    }
    // Only the primary message is used, since the detail can quote a row's values.
    let primaryMessage = field("M")
    let connectionMessage = String(cString: PQerrorMessage(handle)).prefix { $0 != "\n" }
    let message = "PostgreSQL: \(primaryMessage ?? String(connectionMessage))"
    let state = field("C") ?? SQLState.connectionException
    if state == SQLState.readOnlyTransaction { isOnStandby = true }
    if state == SQLState.uniqueViolation || state.hasPrefix(SQLState.transactionRollback) { return .contended(message) }
    let isOutage = SQLState.outages.contains(where: state.hasPrefix) || PQstatus(handle) != CONNECTION_OK
    return isOutage ? .unavailable(message) : .failed(message)
  }
}

/// PostgreSQL's error codes. The first two characters of a code are its class.
private enum SQLState {
  static let uniqueViolation = "23505"
  static let readOnlyTransaction = "25006"

  static let connectionException = "08"
  static let invalidTransactionState = "25"
  static let transactionRollback = "40"
  static let insufficientResources = "53"
  static let objectNotInPrerequisiteState = "55"
  static let operatorIntervention = "57"
  static let systemError = "58"

  /// After an error of these classes, the same work may succeed later.
  static let outages = [
    connectionException, invalidTransactionState, insufficientResources, objectNotInPrerequisiteState,
    operatorIntervention, systemError,
  ]
}
