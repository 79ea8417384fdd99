import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Reads the log of who did what.
struct AuditRoutes: Sendable {
  private struct EntryAnswer: Encodable {
    let time: Instant
    let actor: String
    let actorName: String
    let action: String
    @Nullable var subject: String?
    let detail: JSON

    init(_ entry: AuditEntry, in transaction: AppTransaction) throws {
      time = entry.time
      actor = entry.principalID
      // The log keeps no name of someone who has no role.
      actorName =
        try entry.principalName.nonEmpty ?? transaction.principals.find(entry.principalID)?.name ?? "a deleted account"
      action = entry.action
      subject = entry.subject
      detail = entry.detail
    }
  }

  var all: [Route] {
    [Route("GET", "/v1/audit", .role(.admin), handler: list)]
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: AuditEntry.ID.self, taking: ["subject", "action"])
    let subject = try page.query["subject"]?.string(limit: 200)
    let action = try page.query["action"]?.string(limit: 100)
    let answer = try await request.database.read { transaction in
      let entries = try transaction.audit.list(
        before: page.before, subject: subject, action: action, limit: page.rowsToRead)
      return try page.answer(entries, position: \.id) { try EntryAnswer($0, in: transaction) }
    }
    return try request.answer(answer)
  }
}
