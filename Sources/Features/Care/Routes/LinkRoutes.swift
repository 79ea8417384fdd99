import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Pairing a patient with a caretaker, and parting them.
enum LinkRoutes {
  static let all = [
    Route("POST", "/v1/people/{id}/pairing-codes", .careCircle, handler: makeCode),
    Route("POST", "/v1/care-links", .person, handler: pair),
    Route("GET", "/v1/care-links", .person, handler: list),
    Route("DELETE", "/v1/care-links/{id}", .person, handler: end),
  ]

  private static func makeCode(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    let code = try await request.database.write { transaction in
      try transaction.pairing.makeCode(for: request.subject(in: transaction, asOwner: true).id)
    }
    return try request.answer(code, status: 201)
  }

  private static func pair(_ request: RequestContext) async throws -> Response {
    let code = try await request.body().only(["code"]).required("code").string(limit: 40)
    let caretaker = try request.signIn().person
    let link = try await request.tryingCode { try $0.pairing.pair(code: code, caretaker: caretaker) }
    return try request.answer(link, status: 201)
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let person = try request.signIn().person.id
    return try request.answer(items: await request.database.read { try $0.careLinks.visible(to: person) })
  }

  private static func end(_ request: RequestContext) async throws -> Response {
    let link = try request.id(of: CareLink.self)
    let person = try request.signIn().person.id
    try await request.database.write(.urgent) { try $0.pairing.endLink(link, by: person) }
    return .noContent
  }
}
