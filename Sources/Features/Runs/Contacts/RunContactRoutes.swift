import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Lets someone agree to be a runner's contact, and take that back.
enum RunContactRoutes {
  static let all = [
    Route("GET", "/v1/run-contacts", .person, handler: list),
    Route("PUT", "/v1/run-contacts/{runner}", .person) { try await setAgreement(true, for: $0) },
    Route("DELETE", "/v1/run-contacts/{runner}", .person) { try await setAgreement(false, for: $0) },
  ]

  private static func list(_ request: RequestContext) async throws -> Response {
    let contact = try request.signIn().person.id
    return try request.answer(items: await request.database.read { try $0.runContacts.requests(to: contact) })
  }

  private static func setAgreement(_ agrees: Bool, for request: RequestContext) async throws -> Response {
    let contact = try request.signIn().person
    guard let runner = request.ids.parse(request.parameters["runner"] ?? "", as: Person.self) else {
      throw Problem.notFound("runner")
    }
    try await request.database.write { transaction in
      let hadAgreed = try transaction.runContacts.hasAgreed(contact.id, toHearOf: runner)
      try transaction.runContacts.setAgreement(agrees, of: contact.id, toHearOf: runner)
      guard try transaction.runContacts.hasAgreed(contact.id, toHearOf: runner) != hadAgreed else { return }
      try RunNotifier(transaction: transaction).tell(runner, that: contact, hasAgreed: agrees)
    }
    return .noContent
  }
}
