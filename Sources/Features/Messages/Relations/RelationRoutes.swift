import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes under `/v1/contacts`, or those under `/v1/blocks`.
struct RelationRoutes: Sendable {
  let relation: Relation

  var all: [Route] {
    [
      Route("GET", "/v1/\(relation)", .person, handler: list),
      Route("POST", "/v1/\(relation)", .person, handler: add),
      Route("DELETE", "/v1/\(relation)/{person}", .person, handler: remove),
    ]
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let person = try request.signIn().person.id
    return try request.answer(items: await request.database.read { try $0.relations.people(relation, of: person) })
  }

  /// The body names the other person by id, email address or username.
  private func add(_ request: RequestContext) async throws -> Response {
    let field = try await request.body().only(["person"]).required("person")
    let person = try request.signIn().person.id
    let givenID = request.ids.parse(try field.string(limit: 320), as: Person.self)
    if givenID == nil { try request.throttle.take(.personLookup, for: "\(person)", from: request.address) }
    try await request.database.write { transaction in
      let other = try givenID.map(transaction.people.get) ?? transaction.people.get(named: field)
      try transaction.relations.add(other.id, to: relation, of: person)
    }
    return .noContent
  }

  private func remove(_ request: RequestContext) async throws -> Response {
    guard let other = request.ids.parse(request.parameters["person"] ?? "", as: Person.self) else {
      throw Problem.notFound("entry")
    }
    let person = try request.signIn().person.id
    try await request.database.write { try $0.relations.remove(other, from: relation, of: person) }
    return .noContent
  }
}
