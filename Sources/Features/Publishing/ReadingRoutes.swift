import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that show alerts.
struct ReadingRoutes: Sendable {
  /// Of the current alerts, so many are looked at for someone with a scope, and so many are listed.
  private static let mostCurrentRead = 1000
  private static let mostCurrentListed = 100

  let reports: PeopleReports

  var all: [Route] {
    let feedSharing = Sharing(.feed, by: ["language", "limit"], byLanguage: true)
    return [
      Route("GET", "/v1/alerts", .scoped(.publisher), handler: Self.list),
      Route("GET", "/v1/alerts/current", .scoped(.publisher), handler: Self.listCurrent),
      Route("GET", "/v1/alerts/{id}", .scoped(.publisher), handler: show),
      Route("GET", "/v1/feed", .anyone, sharing: feedSharing, handler: Self.feed),
    ]
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Alert.ID.self, taking: ["held", "search"])
    let search = try page.query.search()
    let onlyHeld = try page.query["held"]?.bool() ?? false
    let answer = try await request.database.read { transaction in
      let alerts = try transaction.rights(of: request.principal).readableAlerts(
        before: page.before, limit: page.limit, onlyHeld: onlyHeld, search: search)
      let items = try alerts.items.map { try Self.answer(for: $0, to: request, in: transaction) }
      return page.answer(items, next: alerts.next)
    }
    return try request.answer(answer)
  }

  private static func listCurrent(_ request: RequestContext) async throws -> Response {
    _ = try request.query()
    let limit = request.caller.grant.scope == nil ? mostCurrentListed : mostCurrentRead
    let answers = try await request.database.read(.urgent) { transaction in
      let alerts = try transaction.alerts.readable(transaction.reports.current(limit: limit))
      let shown = try alerts.filter(transaction.rights(of: request.principal).covers).prefix(mostCurrentListed)
      return try shown.map { try answer(for: $0, to: request, in: transaction) }
    }
    return try request.answer(items: answers)
  }

  /// What the alert was before any update or all-clear.
  private struct Opening: Encodable {
    @Nullable var title: String?
    let body: String
    let priority: Priority
    let author: String
  }

  private struct FurtherFacts: Encodable {
    let mayApprove: Bool
    let first: Opening
    let mostAccepted: Int
    /// Only while it is held.
    let approvers: Int?
  }

  private static func answer(for alert: Alert, to request: RequestContext, in transaction: AppTransaction) throws
    -> Merged
  {
    let first = try transaction.history(of: alert).first()
    let text = first.content.main
    let isWaiting = alert.isHeld && !alert.isCancelled
    let facts = try FurtherFacts(
      mayApprove: transaction.rights(of: request.principal).mayApprove(alert),
      first: Opening(
        title: text.title, body: text.body, priority: first.priority, author: first.author ?? alert.author),
      mostAccepted: transaction.alerts.mostAccepted(of: alert.id),
      approvers: isWaiting ? transaction.approvalCalls.reachableApprovers(of: alert) : nil)
    return Merged(AlertAnswer(alert, in: transaction), facts)
  }

  private func show(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Alert.self)
    let answer = try await request.database.read { transaction in
      let alert = try transaction.rights(of: request.principal).readableAlert(id)
      return try Merged(
        Self.answer(for: alert, to: request, in: transaction), reports.summary(of: alert, in: transaction).counts)
    }
    return try request.answer(answer)
  }

  private static func feed(_ request: RequestContext) async throws -> Response {
    let query = try request.http.query()
    let language = try request.language(in: query)
    let wantedLength = try query["limit"]?.int(1...1000) ?? AlertStore.feedLength
    let notices = try await request.database.read { transaction in
      let alerts = try transaction.alerts.feed(limit: min(AlertStore.feedLength, wantedLength))
      return alerts.map { Notice($0, in: language, at: transaction.now) }
    }
    return try request.answer(items: notices).forAnyOrigin
  }
}
