import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Answers "was she warned?": each person whom an alert is for, with all that was tried.
struct RecipientList: Sendable {
  private enum Filter: String, CaseIterable {
    case reached, pending, unreachable, unacknowledged
  }

  private struct RecipientAnswer: Encodable {
    let person: Person.ID
    let name: String
    let status: PeopleReport.Status
    let acknowledged: Bool
    let acknowledgedLatest: Bool
    let attempts: [ContactAttempt]
  }

  let reports: PeopleReports

  var route: Route { Route("GET", "/v1/alerts/{id}/recipients", .scoped(.publisher), handler: list) }

  private func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Person.ID.self, taking: ["search", "status"])
    let search = try page.query.search()
    let filter = try page.query["status"]?.choice(Filter.self)
    let id = try request.id(of: Alert.self)
    try await DeliveryRoutes.guardWhereabouts(of: id, from: request)

    let answer = try await request.database.read(.bulk) { transaction in
      let alert = try transaction.rights(of: request.principal).readableAlert(id)
      let report = try reports.summary(of: alert, in: transaction).people
      let candidates = report.targeted.filter { $0 > page.after && Self.passes($0, filter, in: report) }
      // A publisher is not shown addresses, and so cannot search for them.
      let people = try NameSearch(search).find(among: candidates, limit: page.rowsToRead, in: transaction)
      let revisions = try transaction.alerts.revisions(of: id)
      return try page.answer(people, position: \.id) { person in
        try RecipientAnswer(
          person: person.id, name: person.name, status: report.status(of: person.id),
          acknowledged: report.everAcknowledged.contains(person.id),
          acknowledgedLatest: report.acknowledged.contains(person.id),
          attempts: ContactAttempt.all(to: person.id, about: id, revisions: revisions, in: transaction))
      }
    }
    return try request.answer(answer)
  }

  private static func passes(_ person: Person.ID, _ filter: Filter?, in report: PeopleReport) -> Bool {
    guard let filter else { return true }
    guard filter != .unacknowledged else { return !report.acknowledged.contains(person) }
    return report.status(of: person).rawValue == filter.rawValue
  }
}
