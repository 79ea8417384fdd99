import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Answers an alert's question, and shows who has answered.
struct CheckInRoutes: Sendable {
  private static let exportedAtOnce = 1000

  var all: [Route] {
    [
      Route("POST", "/v1/alerts/{id}/check-ins", .recipient, traits: [.callForHelp], handler: checkIn),
      Route("GET", "/v1/alerts/{id}/check-ins", .staff, handler: list),
      Route("GET", "/v1/alerts/{id}/check-ins/export", .scoped(.responder), handler: export),
      Route("GET", "/v1/alerts/{id}/safe", .recipient, handler: listSafe),
      Route("GET", "/v1/roll-calls", .staff, handler: listRollCalls),
      Route("GET", "/v1/check-ins/{id}/photo", .scoped(.responder), handler: photo),
    ]
  }

  private func checkIn(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(Sender.fields + ["status", "listed"])
    let status = try body.required("status").choice(CheckIn.Status.self)
    let isListed = try body["listed"]?.bool() ?? false
    let sender = try Sender(body, of: request)
    let alert = try request.id(of: Alert.self)
    let receipt = try await request.database.write(status == .help ? .urgent : .normal) { transaction in
      try transaction.rollCall.checkIn(status, from: sender, to: alert, isListed: isListed)
    }
    var parts: [any Encodable & Sendable] = [["status": status]]
    if let help = receipt.help { parts.append(HelpAnswer(help, for: request)) }
    return try request.answer(Merged(parts), status: receipt.isNew ? 201 : 200)
  }

  private func list(_ request: RequestContext) async throws -> Response {
    if try request.http.query()["status"]?.json.string == "silent" { return try await listSilent(request) }
    let page = try request.page(by: CheckIn.ID.self, taking: ["status"])
    let alert = try request.id(of: Alert.self)
    let status = try page.query["status"]?.choice(CheckIn.Status.self)
    let isResponder = request.caller.has(.responder)
    let answer = try await request.database.read(.bulk) { transaction in
      let headcount = try headcount(of: alert, for: request, in: transaction)
      let checkIns = try transaction.checkIns.list(to: alert, with: status, after: page.after, limit: page.rowsToRead)
      let list = page.answer(checkIns, position: \.id) { CheckInAnswer($0, forResponder: isResponder) }
      return Merged(list, ["counts": headcount.totals])
    }
    return try request.answer(answer)
  }

  private func listSilent(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Person.ID.self, taking: ["status"], variant: "silent")
    let alert = try request.id(of: Alert.self)
    try await guardWhereabouts(of: alert, from: request)
    let answer = try await request.database.read(.bulk) { transaction in
      let headcount = try headcount(of: alert, for: request, in: transaction)
      let wanted = headcount.silentPeople.filter { $0 > page.after }.prefix(page.rowsToRead)
      let list = page.answer(try transaction.people.all(wanted), position: \.id) { SilentAnswer(name: $0.name) }
      return Merged(list, ["counts": headcount.totals])
    }
    return try request.answer(answer)
  }

  /// The silent of an area alert were there and have not chosen to say so. Only responders learn their names, and each
  /// look is audited.
  private func guardWhereabouts(of alert: Alert.ID, from request: RequestContext) async throws {
    let isLocated = try await request.database.read { transaction in
      try checkMayRead(alert, for: request, in: transaction)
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

  private func headcount(of alert: Alert.ID, for request: RequestContext, in transaction: AppTransaction) throws
    -> Headcount
  {
    try checkMayRead(alert, for: request, in: transaction)
    return try Headcount(of: alert, in: transaction)
  }

  /// A roll call is for responders and for its author, as far as their scope goes.
  private func checkMayRead(_ alert: Alert.ID, for request: RequestContext, in transaction: AppTransaction) throws {
    let author = try transaction.checkIns.author(ofRollCall: alert)
    guard author == request.principal.id || request.caller.has(.responder) else {
      throw Problem.forbidden("This needs the role responder, or to have sent the alert.")
    }
    _ = try transaction.rights(of: request.principal).readableAlert(alert)
  }

  private func export(_ request: RequestContext) async throws -> Response {
    let alert = try request.id(of: Alert.self)
    try await request.database.read { try checkMayRead(alert, for: request, in: $0) }
    let export = ListExport<CheckInAnswer>(fileName: "check-ins", request: request) { after, transaction in
      let checkIns = try transaction.checkIns.list(to: alert, after: after, limit: Self.exportedAtOnce)
      return checkIns.map { CheckInAnswer($0, forResponder: true) }
    }
    return try export.response()
  }

  private func listSafe(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: CheckIn.ID.self, taking: ["search"])
    let search = try page.query["search"]?.string(limit: 200, mayBeEmpty: true) ?? ""
    let alert = try request.id(of: Alert.self)
    let checkIns = try await request.database.read { transaction in
      try transaction.rollCall.checkWasAsked(request.caller.respondent, by: alert)
      return try transaction.checkIns.listShownAsSafe(
        to: alert, matching: search, after: page.after, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(checkIns, position: \.id, item: SafeAnswer.init))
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
      return page.answer(shown.map { Notice($0, in: nil, at: transaction.now) }, next: next)
    }
    return try request.answer(answer)
  }

  private func photo(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: CheckIn.self)
    let photo = try await request.database.read { transaction in
      if let alert = try transaction.checkIns.alert(answeredBy: id) {
        try checkMayRead(alert, for: request, in: transaction)
      }
      return try transaction.checkIns.photo(of: id)
    }
    return try request.media(photo)
  }
}
