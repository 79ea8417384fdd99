import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What staff do with a roll call: read it, mark people as safe, and ask again.
struct RollCallRoutes: Sendable {
  private enum Group: String, CaseIterable {
    case safe, help, silent

    var status: CheckIn.Status? { CheckIn.Status(rawValue: rawValue) }
  }

  private static let exportedAtOnce = 1000
  private static let markPath = "/v1/alerts/{id}/marks/{person}"

  var all: [Route] {
    [
      Route("GET", "/v1/alerts/{id}/check-ins", .staff, handler: list),
      Route("GET", "/v1/alerts/{id}/check-ins/export", .scoped(.responder), handler: export),
      Route("PUT", Self.markPath, .staff, handler: markSafe),
      Route("DELETE", Self.markPath, .staff, handler: removeMark),
      Route("POST", "/v1/alerts/{id}/reminders", .staff, handler: askAgain),
      Route("GET", "/v1/roll-calls", .staff, handler: listRollCalls),
      Route("GET", "/v1/check-ins/{id}/photo", .scoped(.responder), handler: photo),
    ]
  }

  // MARK: Reading

  private struct Summary: Encodable {
    let counts: RollCallTotals
    let alert: Notice
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let group = try request.http.query()["status"]?.choice(Group.self)
    if group == .silent { return try await listSilent(request) }
    let page = try request.page(by: CheckIn.ID.self, taking: ["status", "search"])
    let search = try nameSearch(in: page.query)
    let id = try request.id(of: Alert.self)
    let answer = try await request.database.read(.bulk) { transaction in
      let alert = try readableRollCall(id, for: request, in: transaction)
      let checkIns = try transaction.checkIns.list(
        to: id, with: group?.status, matching: search, after: page.after, limit: page.rowsToRead)
      let answers = try CheckInAnswer.list(checkIns, forResponder: request.caller.has(.responder), in: transaction)
      let summary = try Summary(
        counts: Headcount(of: id, in: transaction).totals, alert: notice(of: alert, in: transaction))
      return Merged(page.answer(answers, position: \.id, item: \.self), summary)
    }
    return try request.answer(answer)
  }

  private func listSilent(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Person.ID.self, taking: ["status", "search"], variant: "silent")
    let search = try nameSearch(in: page.query)
    let id = try request.id(of: Alert.self)
    try await guardWhereabouts(of: id, from: request)
    let answer = try await request.database.read(.bulk) { transaction in
      let alert = try readableRollCall(id, for: request, in: transaction)
      let headcount = try Headcount(of: id, in: transaction)
      let candidates = headcount.silentPeople.filter { $0 > page.after }
      let people = try search.find(among: candidates, limit: page.rowsToRead, in: transaction)
      let list = page.answer(people, position: \.id) { SilentAnswer($0, forResponder: request.caller.has(.responder)) }
      return Merged(list, try Summary(counts: headcount.totals, alert: notice(of: alert, in: transaction)))
    }
    return try request.answer(answer)
  }

  private func nameSearch(in query: Field) throws -> NameSearch {
    NameSearch(try query.search())
  }

  private func export(_ request: RequestContext) async throws -> Response {
    let query = try request.query("format", "status")
    let group = try query["status"]?.choice(Group.self)
    let id = try request.id(of: Alert.self)
    if group == .silent { return try await exportSilent(of: id, for: request).response(to: query) }
    _ = try await request.database.read { try readableRollCall(id, for: request, in: $0) }
    let export = ListExport<CheckInAnswer>(fileName: "check-ins", request: request) { after, transaction in
      let checkIns = try transaction.checkIns.list(
        to: id, with: group?.status, after: after, limit: Self.exportedAtOnce)
      return try CheckInAnswer.list(checkIns, forResponder: true, in: transaction)
    }
    return try export.response(to: query)
  }

  private func exportSilent(of id: Alert.ID, for request: RequestContext) async throws -> ListExport<SilentAnswer> {
    try await guardWhereabouts(of: id, from: request)
    let silent = try await request.database.read(.bulk) { try Headcount(of: id, in: $0).silentPeople }
    return ListExport(fileName: "silent", request: request) { after, transaction in
      let people = try transaction.people.all(silent.lazy.filter { $0 > after }.prefix(Self.exportedAtOnce))
      return people.map { SilentAnswer($0, forResponder: true) }
    }
  }

  /// A publisher sees only their own.
  private func listRollCalls(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Alert.ID.self)
    let author = request.caller.has(.responder) ? nil : request.principal
    let answer = try await request.database.read { transaction in
      let alerts = try transaction.checkIns.rollCalls(by: author, before: page.before, limit: page.rowsToRead)
      let next = alerts.count > page.limit ? alerts[page.limit - 1] : nil
      let rights = transaction.rights(of: request.principal)
      let shown = try alerts.prefix(page.limit).map(transaction.alerts.get).filter(rights.covers)
      return page.answer(try shown.map { try notice(of: $0, in: transaction) }, next: next)
    }
    return try request.answer(answer)
  }

  /// A roll call keeps the words that asked the question, also after its all-clear.
  private func notice(of alert: Alert, in transaction: AppTransaction) throws -> Notice {
    var asking = alert
    asking.revision = try transaction.history(of: alert).latestWarning()
    return Notice(asking, in: nil, at: transaction.now)
  }

  private func photo(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: CheckIn.self)
    let photo = try await request.database.read { transaction in
      if let alert = try transaction.checkIns.alert(answeredBy: id) {
        _ = try readableRollCall(alert, for: request, in: transaction)
      }
      return try transaction.checkIns.photo(of: id)
    }
    return try request.media(photo)
  }

  // MARK: Changing

  private func markSafe(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    return try await changeMark(request, action: "alert.mark_safe") { person, alert, transaction in
      try transaction.rollCall.checkWasAsked(.person(person), by: alert)
      guard try transaction.checkIns.markSafe(transaction.people.get(person), in: alert, by: request.principal) else {
        throw Problem.conflict("They have an answer already. Look at it first.", code: "already_answered")
      }
    }
  }

  private func removeMark(_ request: RequestContext) async throws -> Response {
    try await changeMark(request, action: "alert.unmark") { person, alert, transaction in
      guard try transaction.checkIns.removeMark(of: person, in: alert) else { throw Problem.notFound("mark") }
    }
  }

  private func changeMark(
    _ request: RequestContext, action: String,
    _ change: @escaping @Sendable (Person.ID, Alert.ID, AppTransaction) throws -> Void
  ) async throws -> Response {
    let id = try request.id(of: Alert.self)
    let person = try request.id(of: Person.self, in: "person")
    // Whether someone can be marked tells whether they were asked.
    try await guardWhereabouts(of: id, from: request)
    try await request.database.write(.urgent) { transaction in
      try change(person, id, transaction)
      try transaction.audit.record(
        action, subject: request.ids.text(id), detail: ["person": person], by: request.principal)
    }
    return .noContent
  }

  private func askAgain(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    let id = try request.id(of: Alert.self)
    try await request.database.write(.urgent) { transaction in
      let alert = try readableRollCall(id, for: request, in: transaction)
      if !request.caller.has(.responder) { try request.principal.checkMayUse(alert.revision.priority) }
      try transaction.repeats.askSilentAgain(id)
      try transaction.audit.record("alert.ask_again", subject: request.ids.text(id), by: request.principal)
    }
    return .noContent
  }

  // MARK: Who may

  /// The silent of an area alert were there and have not chosen to say so. Only responders learn their names, and each
  /// look is audited.
  private func guardWhereabouts(of alert: Alert.ID, from request: RequestContext) async throws {
    let isLocated = try await request.database.read { transaction in
      _ = try readableRollCall(alert, for: request, in: transaction)
      return try transaction.shapes.isLocated(alert)
    }
    guard isLocated else { return }
    guard request.caller.has(.responder) else {
      throw Problem.forbidden("The names of an area alert's silent tell who was there. This needs the role responder.")
    }
    try await request.database.write(.urgent) { transaction in
      try transaction.audit.record("alert.read_silent", subject: request.ids.text(alert), by: request.principal)
    }
  }

  /// A roll call is for responders and for its author, as far as their scope goes.
  private func readableRollCall(_ alert: Alert.ID, for request: RequestContext, in transaction: AppTransaction) throws
    -> Alert
  {
    let author = try transaction.checkIns.author(ofRollCall: alert)
    guard author == request.principal.id || request.caller.has(.responder) else {
      throw Problem.forbidden("This needs the role responder, or to have sent the alert.")
    }
    return try transaction.rights(of: request.principal).readableAlert(alert)
  }
}
