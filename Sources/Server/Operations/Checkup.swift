import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Tries everything that a configuration names, without changing anything or pushing to anyone.
package struct Checkup {
  package enum Finding: Sendable, Equatable {
    case good(String)
    case warning(String)
    case fault(String)
  }

  package private(set) var findings: [Finding] = []
  private let configuration: Configuration

  package init(_ configuration: Configuration) async {
    self.configuration = configuration
    findings += configuration.warnings.map(Finding.warning)
    findings.append(checkDatabase())
    do {
      findings += try storedWarnings().map(Finding.warning)
    } catch {
      findings.append(.warning("Who can be reached could not be checked: \(error)"))
    }
    do {
      try await checkCredentials()
    } catch {
      findings.append(.fault("\(error)"))
    }
    for trial in configuration.providers.flatMap({ $0.outlets(clock: SystemClock()) }).compactMap(\.trial) {
      findings.append(await Self.finding(of: trial))
    }
  }

  private static func finding(of trial: OutletTrial) async -> Finding {
    do {
      try await trial.run()
      return .good("\(trial.subject) takes the credential.")
    } catch {
      return .fault("\(trial.subject) cannot be used: \(error)")
    }
  }

  private var migrations: [Migration] { configuration.pluginTypes.migrations }

  private func checkDatabase() -> Finding {
    let location = configuration.database
    guard !location.isDiskFull else { return .fault("The database's disk is full, so no alert can be accepted.") }
    if case .sqlite(let path) = location, !File.exists(path) {
      let folder = File.folder(of: path)
      guard File.isWritable(folder) else { return .fault("The database's folder \(folder) is missing or read-only.") }
      return .good("The database \(path) will be made at the first start.")
    }
    do {
      let applied = try readDatabase { try $0.appliedMigrations(knowing: migrations) }
      return .good("The database opens, with \(applied.count) of \(migrations.count) migrations applied.")
    } catch {
      return .fault("\(error)")
    }
  }

  private func readDatabase<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try Session(configuration.database, writing: false).transaction(writing: false, body)
  }

  /// The warnings of `/v1/status` that follow from what is stored. A database that does not exist yet counts as empty.
  private func storedWarnings() throws -> [String] {
    if case .sqlite(let path) = configuration.database, !File.exists(path) { return try warningsOfEmptyDatabase() }
    return try readDatabase { sql in
      let applied = try sql.appliedMigrations(knowing: migrations)
      guard !applied.isEmpty else { return try warningsOfEmptyDatabase() }
      guard applied.count == migrations.count else {
        return ["Who can be reached is checked once the server has started and migrated the database."]
      }
      return try warnings(of: Installation(reading: configuration.channels, in: sql), in: sql)
    }
  }

  private func warningsOfEmptyDatabase() throws -> [String] {
    try Session(.sqlite(path: ":memory:")).transaction { sql in
      try sql.migrate(to: migrations)
      return try warnings(of: Installation(channels: configuration.channels, in: sql), in: sql)
    }
  }

  private func warnings(of stored: Installation, in sql: Transaction) throws -> [String] {
    let outlets = configuration.providers.flatMap { $0.outlets(clock: SystemClock()) }
    let transaction = AppTransaction(reading: sql, configuration.complete(stored, outlets: outlets, log: .silent))
    var warnings = try transaction.warnings()
    for provider in configuration.providers {
      warnings += try provider.status(in: transaction).warnings
    }
    if let disk = configuration.database.diskWarning { warnings.append(disk) }
    return warnings.map(\.text)
  }

  private mutating func checkCredentials() async throws {
    let secrets = try Secrets(configuration)
    findings.append(.good("The keys and certificates load."))
    findings += secrets.warnings(at: SystemClock().now).map { .warning($0.text) }
    for channel in configuration.channels {
      guard let credentials = secrets.credentials(of: channel), let probe = credentials.probe else { continue }
      let route = "\(channel) at \(probe.endpoint)"
      if let trouble = try await CredentialTrial.trouble(with: credentials, pushingTo: probe.address) {
        findings.append(channel.isDefault ? .fault("\(route): \(trouble)") : .warning("\(route): \(trouble)"))
      } else {
        findings.append(.good("\(route) takes the credential."))
      }
    }
  }
}
