import Dispatch
import FoundationEssentials
import TocsinCPostgres

let postgresURL = ProcessInfo.processInfo.environment["TEST_POSTGRES_URL"]

/// The stores that a test body runs on. `make test` always provides PostgreSQL.
let dialects: [Dialect] = postgresURL == nil ? [.sqlite] : [.sqlite, .postgres]

extension Dialect {
  /// An empty database that lasts as long as `scratch`.
  func fresh(in scratch: Scratch) throws -> DatabaseLocation {
    guard self == .postgres else { return .sqlite(path: scratch.path + "/tocsin.db") }
    let database = try PostgresDatabase()
    scratch.databases.change { $0.append(database) }
    return .postgres(url: database.url)
  }
}

extension DatabaseLocation {
  static let inMemory = DatabaseLocation.sqlite(path: ":memory:")

  /// The location as the setting `database` gives it.
  var setting: String {
    switch self {
    case .sqlite(let text), .postgres(let text): text
    }
  }
}

/// An empty database for one test, until its last reference goes. A schema would not keep tests apart, since advisory
/// locks and `LISTEN` span a whole database.
final class PostgresDatabase: Sendable {
  /// Making a database costs far more than emptying one, so each is used again.
  private static let emptied = Shared<[String]>([])
  private static let emptyingQueue = DispatchQueue(label: "emptying databases")

  let name: String
  private let serverURL: String

  init() throws {
    serverURL = try #require(postgresURL)
    if let used = Self.emptied.change({ $0.popLast() }) {
      name = used
    } else {
      name = Self.newName()
      try Self.run("CREATE DATABASE \(name)", at: serverURL)
    }
  }

  deinit {
    Self.emptyingQueue.async { [name, serverURL] in
      guard let renamed = try? PostgresDatabase.empty(name, at: serverURL) else { return }
      PostgresDatabase.emptied.change { $0.append(renamed) }
    }
  }

  private static func newName() -> String { "test_" + Bytes.random(8).hex }

  /// - Returns: The database's new name, under which no server of the last test can find it.
  private static func empty(_ name: String, at serverURL: String) throws -> String {
    let renamed = newName()
    try run("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '\(name)'", at: serverURL)
    try run("ALTER DATABASE \(name) RENAME TO \(renamed); ALTER DATABASE \(renamed) RESET ALL", at: serverURL)
    try run("DROP SCHEMA public CASCADE; CREATE SCHEMA public", at: url(of: renamed, at: serverURL))
    return renamed
  }

  var url: String { Self.url(of: name, at: serverURL) }

  private static func url(of name: String, at serverURL: String) -> String {
    let separator = serverURL.contains("?") ? "&" : "?"
    return "\(serverURL)\(separator)dbname=\(name)"
  }

  /// Runs a command outside any transaction, which `Session` cannot do.
  private static func run(_ command: String, at url: String) throws {
    let connection = PQconnectdb(url)
    defer { PQfinish(connection) }
    // libpq would otherwise print the name of each table that is dropped.
    PQsetNoticeProcessor(connection, { _, _ in }, nil)
    let result = PQexec(connection, command)
    defer { PQclear(result) }
    guard [PGRES_COMMAND_OK, PGRES_TUPLES_OK].contains(PQresultStatus(result)) else {
      throw DatabaseError.failed("\(command): \(String(cString: PQerrorMessage(connection)))")
    }
  }
}
