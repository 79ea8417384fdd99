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

    init(_ entry: AuditEntry) {
      time = entry.time
      actor = entry.principalID
      actorName = entry.principalName
      action = entry.action
      subject = entry.subject
      detail = entry.detail
    }
  }

  var all: [Route] {
    [Route("GET", "/v1/audit", .role(.admin), handler: list)]
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: AuditEntry.ID.self, taking: ["subject"])
    let subject = try page.query["subject"]?.string(limit: 200)
    let entries = try await request.database.read { transaction in
      try transaction.audit.list(before: page.before, subject: subject, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(entries, position: \.id, item: EntryAnswer.init))
  }
}
