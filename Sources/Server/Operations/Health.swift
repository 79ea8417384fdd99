import TocsinDatabase
import TocsinDelivery
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// How one node is doing at one moment.
struct Health {
  let storeTrouble: String?
  let channels: [ChannelStatus]
  let backlog: [QueueStore.Backlog]
  let plugins: [PluginStatus]
  /// Each way in which someone would go untold. What has broken comes first.
  let warnings: [Warning]

  var isDegraded: Bool { warnings.contains(where: \.isBreakdown) }

  func pushesQueued(on channel: Channel, at priority: Priority) -> Int {
    backlog.first { $0.channel == channel.id && $0.priority == priority }?.pushes ?? 0
  }
}

extension Services {
  /// Seconds.
  private static let warningLogInterval = 86400.0
  private static let incompleteCode = "status_incomplete"

  func health() async throws -> Health {
    let trouble = await storeTrouble()
    let channels = try await engine.status()
    var warnings: [Warning] = []
    if let trouble {
      warnings.append(.breakdown("store_unavailable", "No alert can be accepted or sent. \(trouble)"))
    } else {
      warnings += try await engine.warnings()
    }
    warnings += channels.compactMap(\.asWarning)
    if let warning = configuration.monitor?.warning { warnings.append(warning) }
    let plugins = configuration.plugins
    let statuses: [PluginStatus]
    do {
      statuses = try await database.read { transaction in try plugins.map { try $0.status(in: transaction) } }
    } catch {
      statuses = try plugins.map { try $0.status(in: nil) }
      warnings += Self.warnings(forFailedCheck: error)
    }
    warnings += statuses.flatMap(\.warnings)
    // Both checks can fail for one reason, which is then given once.
    let codes = Set(warnings.map(\.code))
    warnings += await standingWarnings().filter { $0.code != Self.incompleteCode || !codes.contains($0.code) }
    return Health(
      storeTrouble: trouble, channels: channels, backlog: engine.backlog, plugins: statuses,
      warnings: warnings.filter(\.isBreakdown) + warnings.filter { !$0.isBreakdown })
  }

  /// The warnings that follow from the set-up and from what is stored, and not from the traffic of the moment.
  private func standingWarnings() async -> [Warning] {
    var warnings = secrets.withLock { $0.warnings(at: clock.now) }
    if let warning = configuration.database.diskWarning { warnings.append(warning) }
    do {
      return try await warnings + database.read { try $0.warnings() }
    } catch {
      return warnings + Self.warnings(forFailedCheck: error)
    }
  }

  /// An outage of the store needs none, since `storeTrouble` reports it.
  private static func warnings(forFailedCheck error: any Error) -> [Warning] {
    if case DatabaseError.unavailable = error { return [] }
    return [.breakdown(incompleteCode, "Who can be reached could not be checked: \(error)")]
  }

  /// Why the store could take no alert now, if so.
  func storeTrouble() async -> String? {
    do {
      _ = try await database.read(.urgent) { try $0.clock.lastHeartbeat() }
    } catch {
      return "\(error)"
    }
    if configuration.database.isDiskFull { return "The database's disk is full." }
    return engine.writeTrouble ?? database.store.trouble
  }

  /// Tells the outside monitor that this node is ready, for as long as `/readyz` would say so.
  @Sendable func reportToMonitor() async {
    func isReady() async -> Bool {
      guard !isDraining.load(ordering: .relaxed) else { return false }
      return await storeTrouble() == nil
    }
    await configuration.monitor?.report(while: isReady, clock: clock, log: log)
  }

  /// Logs the standing warnings at the start and then daily, until it is cancelled.
  @Sendable func logWarningsDaily() async {
    while !Task.isCancelled {
      for warning in await standingWarnings() { log.warning(warning.text, ["code": warning.code]) }
      try? await clock.sleep(for: Self.warningLogInterval)
    }
  }
}

extension ChannelStatus {
  fileprivate var asWarning: Warning? {
    if let trouble { return .breakdown("channel_parked", "No push leaves on \(channel). \(trouble)") }
    if let failure {
      return .breakdown("channel_failing", "No push arrives on \(channel). \(failure) \(lastError?.text ?? "")".trimmed)
    }
    return warning.map { .gap("channel_misconfigured", "On \(channel): \($0)") }
  }
}
