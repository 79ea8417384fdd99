import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Takes the webhook of Alertmanager and of Grafana.
enum AlertmanagerRoute {
  static let route = Route(
    "POST", "/v1/inbound/alertmanager", .scoped(.publisher), traits: [.publishing, .basicPassword], handler: take)

  private static func take(_ request: RequestContext) async throws -> Response {
    let query = try request.query("topics", "priority")
    let topics = try Topic.names(query.required("topics"), mayBeEmpty: false)
    let notice = try await GroupNotice(request.body())
    // A severity above the key's highest priority is lowered, since Alertmanager does not try again after a refusal.
    let priority = try query["priority"].read(Priority.init) ?? min(notice.priority, request.principal.maxPriority)
    var draft = Draft(priority, notice.content, to: Audience(topics: topics))
    draft.lifetime = AlertGroups.lifetime
    // A resolution is a correction, which is never turned away for load.
    if notice.firing.isEmpty { try request.takeTurn(isUrgent: true) } else { try request.admit(draft) }

    let answer = try await request.database.write(priority.urgency) { [draft] transaction in
      let alert = try AlertGroups(transaction: transaction, principal: request.principal).follow(notice, as: draft)
      return alert.map { AlertAnswer($0, in: transaction) }
    }
    guard let answer else { return .noContent }
    return try request.answer(answer, status: 202)
  }
}
