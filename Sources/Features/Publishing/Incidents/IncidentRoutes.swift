import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that show an alert as the story of an incident.
struct IncidentRoutes: Sendable {
  let reports: PeopleReports

  var all: [Route] {
    [
      Route("GET", "/v1/alerts/{id}/revisions", .scoped(.publisher), handler: listRevisions),
      Route("GET", "/v1/alerts/{id}/endings", .scoped(.publisher), handler: showEndings),
      Route("GET", "/v1/alerts/{id}/report", .scoped(.publisher), handler: showReport),
      Route("GET", "/v1/reports", .role(.publisher), handler: listReports),
    ]
  }

  private func listRevisions(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Int.self)
    let id = try request.id(of: Alert.self)
    let answers = try await request.database.read(.bulk) { transaction in
      let alert = try transaction.rights(of: request.principal).readableAlert(id)
      let entries = try transaction.history(of: alert).entries(from: page.after + 1, limit: page.rowsToRead)
      return try RevisionAnswer.all(entries, of: alert, in: transaction)
    }
    return try request.answer(page.answer(counted: answers))
  }

  private func showEndings(_ request: RequestContext) async throws -> Response {
    let language = try request.language(in: request.query("language"))
    let id = try request.id(of: Alert.self)
    let endings: JSON = try await request.database.read(.urgent) { transaction in
      let alert = try transaction.rights(of: request.principal).readableAlert(id)
      let warning = try transaction.history(of: alert).latestWarning().content
      let isAmidOthers = try transaction.alerts.isEmergencyLive(beside: id)
      return [
        "all_clear": Self.words(of: warning.allClear(writtenIn: language, amidOtherAlerts: isAmidOthers)),
        "retraction": Self.words(of: warning.retraction(writtenIn: language, amidOtherAlerts: isAmidOthers)),
      ]
    }
    return Response(json: endings)
  }

  private static func words(of content: Content) -> JSON {
    ["title": content.main.title, "body": content.main.body, "translations": content.translations]
  }

  /// Once the alert is gone, nothing tells whether it lay within a scope.
  private func showReport(_ request: RequestContext) async throws -> Response {
    _ = try request.query()
    let id = try request.id(of: Alert.self)
    return try await request.database.read(.bulk) { transaction in
      let filed = try transaction.reports.filed(id)
      if let filed, request.caller.grant.scope == nil { return Response(json: filed) }
      let alert = try transaction.rights(of: request.principal).readableAlert(id)
      if let filed { return Response(json: filed) }
      let people = try reports.summary(of: alert, in: transaction).people
      return try request.answer(AfterActionReport(of: alert, people: people, in: transaction))
    }
  }

  private func listReports(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Alert.ID.self, taking: ["search"])
    let search = try page.query.search()
    let listings = try await request.database.read(.bulk) { transaction in
      try transaction.reports.listFiled(matching: search, before: page.before, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(listings, position: \.id, item: \.self))
  }
}
