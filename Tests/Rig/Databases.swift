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

/// A database for one test, which is dropped with its last reference. A schema would not keep tests apart, since
/// advisory locks and `LISTEN` span a whole database.
final class PostgresDatabase: Sendable {
  /// Dropping a database waits for a checkpoint, which no test should have to.
  private static let droppingQueue = DispatchQueue(label: "dropping databases")

  let name = "test_" + Bytes.random(8).hex
  private let serverURL: String

  init() throws {
    serverURL = try #require(postgresURL)
    try Self.run("CREATE DATABASE \(name)", at: serverURL)
  }

  deinit {
    Self.droppingQueue.async { [name, serverURL] in
      try? PostgresDatabase.run("DROP DATABASE IF EXISTS \(name) WITH (FORCE)", at: serverURL)
    }
  }

  var url: String {
    let separator = serverURL.contains("?") ? "&" : "?"
    return "\(serverURL)\(separator)dbname=\(name)"
  }

  /// Runs a command outside any transaction, which `Session` cannot do.
  private static func run(_ command: String, at url: String) throws {
    let connection = PQconnectdb(url)
    defer { PQfinish(connection) }
    let result = PQexec(connection, command)
    defer { PQclear(result) }
    guard PQresultStatus(result) == PGRES_COMMAND_OK else {
      throw DatabaseError.failed("\(command): \(String(cString: PQerrorMessage(connection)))")
    }
  }
}
