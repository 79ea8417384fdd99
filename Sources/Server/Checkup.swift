import Alerts
import Providers
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Tries everything that a configuration names, without changing anything or pushing to anyone.
package struct Checkup {
  package enum Finding: Sendable, Equatable {
    case good(String)
    case warning(String)
    case fault(String)
  }

  package private(set) var findings: [Finding] = []

  package init(_ configuration: Configuration) async {
    findings = configuration.warnings.map(Finding.warning) + [Self.database(configuration.database)]
    findings += Self.reach(configuration)
    do {
      let secrets = try Secrets(configuration)
      findings +=
        [.good("The keys and certificates load.")] + secrets.warnings(at: SystemClock().now).map { .warning($0.text) }
      for channel in configuration.channels {
        let name = channel.description
        guard let destination = secrets.apns[name]?.destination ?? secrets.fcm[name]?.destination else { continue }
        let route = "\(channel) at \(destination.endpoint)"
        guard let trouble = try await Self.probe(channel, with: secrets) else {
          findings.append(.good("\(route) takes the credential."))
          continue
        }
        findings.append(channel.isDefault ? .fault("\(route): \(trouble)") : .warning("\(route): \(trouble)"))
      }
    } catch { findings.append(.fault("\(error)")) }
  }

  private static func database(_ location: DatabaseLocation) -> Finding {
    guard !location.isDiskFull else { return .fault("The database's disk is full, so no alert can be accepted.") }
    if case .sqlite(let path) = location, !File.exists(path) {
      let folder = File.folder(of: path)
      return File.isWritable(folder)
        ? .good("The database \(path) will be made at the first start.")
        : .fault("The database's folder \(folder) is missing or read-only.")
    }
    do {
      let applied = try Session(location, writing: false).transaction(writing: false) {
        try $0.appliedMigrations(knowing: Gateway.migrations)
      }
      return .good("The database opens, with \(applied.count) of \(Gateway.migrations.count) migrations applied.")
    } catch { return .fault("\(error)") }
  }

  /// The warnings of `/v1/status` that follow from what is stored. A database that does not exist yet counts as empty.
  private static func reach(_ configuration: Configuration) -> [Finding] {
    func warnings(of installation: Installation, in transaction: Transaction) throws -> [Finding] {
      var installation = installation
      Producers.complete(&installation, from: configuration, log: .silent)
      let books = Books(transaction, installation)
      var warnings = try books.warnings() + configuration.warnings(about: configuration.outletStatuses(in: books))
      if let disk = configuration.database.diskWarning { warnings.append(disk) }
      return warnings.map { .warning($0.text) }
    }
    func warningsOfEmptyDatabase() throws -> [Finding] {
      try Session(.sqlite(path: ":memory:")).transaction { transaction in
        try transaction.migrate(to: Gateway.migrations)
        return try warnings(of: Installation(channels: configuration.channels, in: transaction), in: transaction)
      }
    }
    do {
      if case .sqlite(let path) = configuration.database, !File.exists(path) { return try warningsOfEmptyDatabase() }
      return try Session(configuration.database, writing: false).transaction(writing: false) { transaction in
        let applied = try transaction.appliedMigrations(knowing: Gateway.migrations)
        guard !applied.isEmpty else { return try warningsOfEmptyDatabase() }
        guard applied.count == Gateway.migrations.count else {
          return [.warning("Who can be reached is checked once the server has started and migrated the database.")]
        }
        return try warnings(of: Installation(reading: configuration.channels, in: transaction), in: transaction)
      }
    } catch {
      return [.warning("Who can be reached could not be checked: \(error)")]
    }
  }

  /// Pushes to a token of zeros. A provider that objects to the token has taken the credential and the topic.
  private static func probe(_ channel: Channel, with secrets: Secrets) async throws -> String? {
    let loop = try EventLoop(name: "check")
    let trouble: String? = await withCheckedContinuation { done in
      loop.execute {
        guard let carrier = secrets.carrier(for: channel, on: loop, log: .silent) else {
          return done.resume(returning: nil)
        }
        _ = Probe(carrier, zero: channel.platform == .apns ? 0 : UInt8(ascii: "0"), on: loop, then: done.resume)
      }
    }
    await loop.stop()
    return trouble
  }
}

private final class Probe: CarrierDelegate {
  private let carrier: any Carrier
  private let parcel: any Parcel
  private var then: ((sending String?) -> Void)?
  private var isSent = false

  private let zero: UInt8

  init(_ carrier: any Carrier, zero: UInt8, on loop: EventLoop, then: @escaping (sending String?) -> Void) {
    self.zero = zero
    let revision = Revision(.normal, Content(Text(body: "A check of the credential")), expiresAt: loop.clock.now + 60)
    (self.carrier, self.then, parcel) = (carrier, then, carrier.parcel(for: revision, alertID: "check", language: nil))
    carrier.delegate = self
    carrier.wake()
    loop.after(20) { self.finish("No answer came in 20 s.") }
    loop.every(0.05) { self.advance() }
  }

  private func advance() {
    carrier.tick()
    if let trouble = carrier.condition.trouble { return finish(trouble) }
    guard !isSent, carrier.freeStreams > 0 else { return }
    isSent = parcel.send(
      to: ArraySlice(repeating: zero, count: 32), device: 0, postscript: nil, yields: true, ticket: 0)
    carrier.flush()
  }

  func carrierChanged() {}

  func push(_ ticket: UInt64, ended verdict: Verdict) {
    switch verdict {
    case .accepted, .gone, .unknownToken: finish(nil)
    case .refused: isSent = false
    case .retry(let reason, _), .badMessage(let reason), .failed(let reason): finish("The provider answers \(reason).")
    }
  }

  private func finish(_ trouble: String?) {
    guard let then = exchange(&then, with: nil) else { return }
    carrier.close()
    then(trouble)
  }
}
