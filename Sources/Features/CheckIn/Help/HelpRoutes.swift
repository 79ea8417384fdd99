import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Asks for help, and lets responders work through the requests. A scope does not hide a request from any responder.
struct HelpRoutes: Sendable {
  /// Bytes of a request's text, and of a note.
  private static let textLimit = 2000
  private static let exportedAtOnce = 200

  var all: [Route] {
    [
      Route("POST", "/v1/help-requests", .recipient, traits: [.callForHelp], handler: ask),
      Route("GET", "/v1/help-requests", .scoped(.responder), handler: list),
      Route("GET", "/v1/help-requests/export", .scoped(.responder), handler: export),
      Route("PATCH", "/v1/help-requests/{id}", .scoped(.responder), handler: handle),
      Route("GET", "/v1/help-requests/{id}/photo", .scoped(.responder), handler: photo),
    ]
  }

  private func ask(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(mayBeEmpty: true).only(Sender.fields + ["text"])
    let sender = try Sender(body, of: request)
    let text = try body["text"]?.string(limit: Self.textLimit, mayBeEmpty: true).nonEmpty
    let receipt = try await request.database.write(.urgent) { transaction in
      try transaction.helpDesk.ask(sender.completed(in: transaction), text: text)
    }
    let answer = Merged(HelpAnswer(receipt, for: request), ["id": receipt.id])
    return try request.answer(answer, status: receipt.isNew ? 201 : 200)
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: HelpRequest.ID.self, taking: ["state"])
    let state = try page.query["state"]?.choice(HelpRequest.State.self)
    let answers = try await request.database.read { transaction in
      let found = try transaction.helpRequests.list(in: state, after: page.after, limit: page.rowsToRead)
      return try HelpRequestAnswer.list(found, language: request.browserLanguage, in: transaction)
    }
    return try request.answer(page.answer(answers, position: \.id, item: \.self))
  }

  private func export(_ request: RequestContext) async throws -> Response {
    let export = ListExport<HelpRequestAnswer>(fileName: "help-requests", request: request) { after, transaction in
      let found = try transaction.helpRequests.listAll(after: after, limit: Self.exportedAtOnce)
      return try HelpRequestAnswer.list(found, in: transaction)
    }
    return try export.response(to: request.query("format"))
  }

  private func handle(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["state", "note"])
    let state = try body["state"]?.choice(HelpRequest.State.self)
    let note = try body["note"]?.string(limit: Self.textLimit)
    let id = try request.id(of: HelpRequest.self)
    let answer = try await request.database.write(.urgent) { transaction in
      try transaction.helpDesk.handle(id, state: state, note: note, by: request.principal)
      let handled = try transaction.helpRequests.get(id)
      return try HelpRequestAnswer.list([handled], language: request.browserLanguage, in: transaction)[0]
    }
    return try request.answer(answer)
  }

  private func photo(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: HelpRequest.self)
    return try request.media(await request.database.read { try $0.helpRequests.photo(of: id) })
  }
}
