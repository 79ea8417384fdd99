import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What the recipients of a roll call do: answer, and look who else is safe.
struct CheckInRoutes: Sendable {
  var all: [Route] {
    [
      Route("POST", "/v1/alerts/{id}/check-ins", .recipient, traits: [.callForHelp], handler: checkIn),
      Route("GET", "/v1/alerts/{id}/safe", .recipient, handler: listSafe),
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

  private func listSafe(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: CheckIn.ID.self, taking: ["search"])
    let search = try page.query.search()
    let alert = try request.id(of: Alert.self)
    let checkIns = try await request.database.read { transaction in
      try transaction.rollCall.checkWasAsked(request.caller.respondent, by: alert)
      return try transaction.checkIns.listShownAsSafe(
        to: alert, matching: search, after: page.after, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(checkIns, position: \.id, item: SafeAnswer.init))
  }
}
