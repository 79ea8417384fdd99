import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Lets publishers see the live events, and place those that have no area.
enum EventRoutes {
  static let all = [
    Route("GET", "/v1/events", .scoped(.publisher), handler: list),
    Route("PUT", "/v1/events/{id}/area", .role(.publisher), traits: [.publishing], handler: place),
  ]

  /// The statuses that a live event can have.
  private enum LiveStatus: String, CaseIterable {
    case alerted, unplaced, ignored
  }

  private struct EventFacts: Encodable {
    let id: HazardEvent.ID
    let state: HazardEvent.Status
    let expiresAt: Instant
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: HazardEvent.ID.self, taking: ["state"])
    let wanted = try page.query["state"]?.choice(LiveStatus.self)
    let status = wanted.flatMap { HazardEvent.Status(rawValue: $0.rawValue) }
    let events = try await request.database.read { transaction in
      try transaction.events.listLive(with: status, before: page.before, limit: page.rowsToRead)
    }
    let answer = page.answer(events, position: \.id) { event in
      Merged(EventFacts(id: event.id, state: event.status, expiresAt: event.expiresAt), event.summary)
    }
    return try request.answer(answer)
  }

  private static func place(_ request: RequestContext) async throws -> Response {
    try request.takeTurn(isUrgent: true)
    let area = try await Area(request.body(limit: request.server.settings.limits.area))
    let event = try request.id(of: HazardEvent.self)
    try await request.database.write(.urgent) { try $0.reconciler.place(event, in: area, by: request.principal) }
    return .noContent
  }
}
