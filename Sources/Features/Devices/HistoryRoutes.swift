import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that list the alerts which were sent to one device.
enum HistoryRoutes {
  static let all = [
    Route("GET", "/v1/devices/{id}/alerts", .thatDevice(orManager: false), handler: listNotices),
    Route("GET", "/v1/devices/{id}/deliveries", .role(.admin), handler: listOutcomes),
  ]

  private struct DirectionsMember: Encodable {
    @Nullable var directions: String?
  }

  private struct OutcomeMembers: Encodable {
    @Nullable var outcome: String?
    @Nullable var reason: String?
  }

  /// The device's own list. A live alert that names the nearest place also gives the way from where the device is.
  private static func listNotices(_ request: RequestContext) async throws -> Response {
    try await list(for: request) { alert, device, transaction in
      let notice = Notice(alert, in: device.language, at: transaction.now)
      guard let kind = alert.revision.content.nearest, alert.isLive(at: transaction.now) else { return Merged(notice) }
      let line = try transaction.directions.line(to: kind, for: device)
      return Merged(notice, DirectionsMember(directions: line))
    }
  }

  /// What became of each alert, without those that would tell where the device was or whom it concerns.
  private static func listOutcomes(_ request: RequestContext) async throws -> Response {
    try await list(for: request) { alert, device, transaction in
      guard !alert.isPersonal, try !transaction.shapes.isLocated(alert.id) else { return nil }
      let revision = try transaction.deliveries.latestRevision(of: alert.id, targeting: device.id)
      let record = try revision.flatMap { try transaction.deliveries.record(of: $0, to: device.id) }
      let notice = Notice(alert, in: nil, at: transaction.now)
      return Merged(notice, OutcomeMembers(outcome: record?.outcome.name, reason: record?.reason))
    }
  }

  /// One page of the alerts of the device that the path names. An alert whose `item` is nil is left out.
  private static func list(
    for request: RequestContext, item: @escaping @Sendable (Alert, Device, AppTransaction) throws -> Merged?
  ) async throws -> Response {
    let page = try request.page(by: Alert.ID.self)
    let id = try request.id(of: Device.self)
    let answer = try await request.database.read { transaction in
      let device = try transaction.devices.get(id)
      let alerts = try transaction.inbox.alerts(of: device, before: page.before, limit: page.limit)
      let items = try alerts.items.compactMap { try item($0, device, transaction) }
      return page.answer(items, next: alerts.next)
    }
    return try request.answer(answer)
  }
}
