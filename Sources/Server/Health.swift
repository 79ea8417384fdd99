import Alerts
import Database
import Delivery
import Disasters
import Formats
import Support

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
  /// Free bytes below which the disk counts as full. SQLite can go on for a while inside a log that it has already
  /// grown, and would then fail in the middle of an alert.
  private static let fullDisk = 1 << 20
  private static let lowDisk = 256 << 20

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
    warnings += outlets[.email]?.warnings(code: "email", name: "Email") ?? []
    for webhook in configuration.webhooks {
      warnings +=
        outlets[webhook.outlet]?.warnings(code: "webhook", name: "The webhook \(webhook.listener.name.quoted)") ?? []
    }
    warnings += await standingWarnings()
    return Health(
      storeTrouble: trouble, channels: channels, feeds: feeds, unplaced: unplaced, outlets: outlets,
      warnings: warnings.filter(\.isBreakdown) + warnings.filter { !$0.isBreakdown })
  }

  /// The warnings that follow from the set-up and from what is stored, and not from the traffic of the moment.
  func standingWarnings() async -> [Warning] {
    var warnings = secrets.withLock { $0.warnings(at: clock.now) }
    if let free = freeBytes, free < Self.lowDisk {
      let text = "The database's disk has \(free >> 20) MiB left. When it is full, no alert is accepted."
      warnings.append(.gap("disk_low", text))
    }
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
    if let free = freeBytes, free < Self.fullDisk { return "The database's disk is full." }
    return engine.writeTrouble ?? keeper.store.trouble
  }

  /// Nil for PostgreSQL, whose disk only a failing write can show.
  private var freeBytes: Int? {
    guard case .sqlite(let path) = keeper.store.location else { return nil }
    return File.freeBytes(at: path)
  }

  private func outletStatuses() async -> [Outlet: OutletStatus] {
    let outlets = [Outlet.email] + configuration.webhooks.map(\.outlet)
    let statuses = try? await keeper.read { books in
      try Dictionary(outlets.map { ($0, try books.status(of: $0)) }) { first, _ in first }
    }
    return statuses ?? [:]
  }
}

extension ChannelStatus {
  fileprivate var asWarning: Warning? {
    if let trouble { return .breakdown("channel_parked", "No push leaves on \(channel). \(trouble)") }
    return warning.map { .gap("channel_misconfigured", "On \(channel): \($0)") }
  }
}
