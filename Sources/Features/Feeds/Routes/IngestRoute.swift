import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Takes any document that a feed may hold.
struct IngestRoute: Sendable {
  private struct Answer: Encodable {
    let items: [FindingAnswer]
  }

  private struct FindingAnswer: Encodable {
    let identifier: String
    let action: Step.Action
    let reason: String
    @Nullable var priority: Priority?
    let languages: [String]
    let recipients: Int
    @Nullable var alert: Alert.ID?
  }

  let feeds: [Feed]

  var route: Route { Route("POST", "/v1/ingest", .scoped(.publisher), traits: [.publishing], handler: ingest) }

  private func ingest(_ request: RequestContext) async throws -> Response {
    try request.takeTurn(isUrgent: true)
    let query = try request.query("dry_run", "at", "feed")
    let settings = request.server.settings
    var intake = Intake(database: request.database, principal: request.principal, fetcher: settings.fetcher)
    intake.dryRunTime = try Self.dryRunTime(in: query, now: request.now)
    if let name = query["feed"] {
      guard let feed = feeds.first(where: { $0.name == name.json.string }) else { throw name.refusal("names no feed.") }
      intake.rules = feed.rules
    }

    let report = try await intake.take(request.http.body.collect(limit: settings.limits.area))
    var items: [FindingAnswer] = []
    for finding in report.findings {
      let recipients = try await Self.recipients(of: finding, for: request)
      items.append(
        FindingAnswer(
          identifier: finding.identifier, action: finding.action, reason: finding.reason, priority: finding.priority,
          languages: finding.languages, recipients: recipients, alert: finding.alert))
    }
    return try request.answer(Answer(items: items))
  }

  /// Nil unless the query asks for a dry run.
  private static func dryRunTime(in query: Field, now: Instant) throws -> Instant? {
    let isDryRun = try query["dry_run"]?.bool() ?? false
    guard let field = query["at"] else { return isDryRun ? now : nil }
    guard isDryRun else { throw field.refusal("needs `dry_run=true`.") }
    // The plus of an offset arrives as a space if it was not escaped.
    let text = (field.json.string ?? "").replacing(/\ (?=\d\d:\d\d$)/, with: "+")
    return try Field(text.json, at: "at").instant()
  }

  /// The devices that match now, or for a cancel those that the alert had reached.
  private static func recipients(of finding: Finding, for request: RequestContext) async throws -> Int {
    let database = request.database
    if let audiences = finding.audiences {
      return try await database.read(.bulk) { transaction in
        let rights = transaction.rights(of: request.principal)
        return try transaction.audiences.count(
          transaction.zones.resolve(rights.confine(audiences.main)), and: audiences.others.map(rights.confine))
      }
    }
    guard finding.action == .cancel, let alert = finding.alert else { return 0 }
    return try await database.read(.bulk) { try $0.alerts.mostAccepted(of: alert) }
  }
}
