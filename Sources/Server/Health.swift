import Alerts
import Delivery
import Disasters
import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// How one node is doing at one moment: the answer of `GET /v1/status`.
struct Health {
  let storeTrouble: String?
  let channels: [ChannelStatus]
  let feeds: [FeedStatus]
  let unplaced: Int
  /// Empty while the store is down.
  let outlets: [Outlet: OutletStatus]
  /// Each way in which someone would go untold. What has broken comes first.
  let warnings: [Warning]

  var isDegraded: Bool { warnings.contains(where: \.isBreakdown) }
}

extension Node {
  func health() async throws -> Health {
    let trouble = await storeTrouble()
    let channels = try await engine.status()
    let (feeds, unplaced) = await sources()
    let outlets = await outletStatuses()

    var warnings: [Warning] = []
    if let trouble {
      warnings.append(.breakdown("store_unavailable", "No alert can be accepted or sent. \(trouble)"))
    } else {
      warnings += try await engine.warnings()
    }
    warnings += channels.compactMap(\.asWarning)
    warnings += feeds.compactMap(\.warning)
    warnings += configuration.warnings(about: outlets)
    warnings += await standingWarnings()
    return Health(
      storeTrouble: trouble, channels: channels, feeds: feeds, unplaced: unplaced, outlets: outlets,
      warnings: warnings.filter(\.isBreakdown) + warnings.filter { !$0.isBreakdown })
  }

  /// The warnings that follow from the set-up and from what is stored, and not from the traffic of the moment.
  func standingWarnings() async -> [Warning] {
    var warnings = secrets.withLock { $0.warnings(at: clock.now) }
    if let warning = configuration.database.diskWarning { warnings.append(warning) }
    do {
      warnings += try await keeper.read { try $0.warnings() }
    } catch DatabaseError.unavailable {
      // `storeTrouble` reports that.
    } catch {
      warnings.append(.breakdown("status_incomplete", "Who can be reached could not be checked: \(error)"))
    }
    return warnings
  }

  /// Why the store could take no alert now, if so.
  func storeTrouble() async -> String? {
    do {
      try await keeper.read(.urgent) { _ = try $0.db.number("SELECT 1 FROM counters") }
    } catch {
      return "\(error)"
    }
    if configuration.database.isDiskFull { return "The database's disk is full." }
    return engine.writeTrouble ?? keeper.store.trouble
  }

  private func outletStatuses() async -> [Outlet: OutletStatus] {
    (try? await keeper.read { [configuration] in try configuration.outletStatuses(in: $0) }) ?? [:]
  }
}

extension Configuration {
  func outletStatuses(in books: Books) throws -> [Outlet: OutletStatus] {
    let outlets = [Outlet.email] + webhooks.map(\.outlet)
    return try Dictionary(outlets.map { ($0, try books.status(of: $0)) }) { first, _ in first }
  }

  func warnings(about outlets: [Outlet: OutletStatus]) -> [Warning] {
    var warnings = outlets[.email]?.warnings(code: "email", name: "Email") ?? []
    for webhook in webhooks {
      let name = "The webhook \(webhook.listener.name.quoted)"
      warnings += outlets[webhook.outlet]?.warnings(code: "webhook", name: name) ?? []
    }
    return warnings
  }
}

extension DatabaseLocation {
  /// Free bytes below which the disk counts as full. SQLite can go on for a while inside a log that it has already
  /// grown, and would then fail in the middle of an alert.
  private static let fullDisk = 1 << 20
  private static let lowDisk = 256 << 20

  /// Nil for PostgreSQL, whose disk only a failing write can show.
  private var freeBytes: Int? {
    guard case .sqlite(let path) = self else { return nil }
    return File.freeBytes(at: File.folder(of: path))
  }

  var isDiskFull: Bool { freeBytes ?? .max < Self.fullDisk }

  var diskWarning: Warning? {
    guard let freeBytes, freeBytes < Self.lowDisk else { return nil }
    return .gap(
      "disk_low", "The database's disk has \(freeBytes >> 20) MiB left. When it is full, no alert is accepted.")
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
