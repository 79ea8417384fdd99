import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore

/// The credentials of programs.
struct KeyRoutes: Sendable {
  var all: [Route] {
    [
      Route("POST", "/v1/keys", .role(.admin), handler: create),
      Route("GET", "/v1/keys", .role(.admin), handler: list),
      Route("DELETE", "/v1/keys/{id}", .role(.admin), handler: revoke),
    ]
  }

  private func create(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(Grant.fields + ["name", "expires_at"])
    let name = try body.required("name").string(limit: 200)
    let grant = try grant(in: body, for: request)
    let created = try await request.database.write {
      try $0.keys.create(named: name, grant: grant, by: request.principal)
    }
    return try request.answer(Merged(created.key, ["key": created.secret]), status: 201)
  }

  private func grant(in body: Field, for request: RequestContext) throws -> Grant {
    var grant = try Grant(body, in: request.installation)
    guard let field = body["expires_at"] else { return grant }
    grant.expiresAt = try field.instant()
    guard !grant.hasExpired(at: request.now) else { throw field.refusal("has passed. Check the date and its offset.") }
    return grant
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: APIKey.ID.self)
    let keys = try await request.database.read { try $0.keys.list(after: page.after, limit: page.rowsToRead) }
    return try request.answer(page.answer(keys, position: { $0.id ?? .lowest }, item: \.self))
  }

  private func revoke(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: APIKey.self)
    try await request.database.write(.urgent) { try $0.keys.revoke(id, by: request.principal) }
    return .noContent
  }
}
