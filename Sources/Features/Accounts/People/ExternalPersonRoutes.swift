import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// People under the ids of another system. Each app's backend has ids of its own, and so has the admin.
struct ExternalPersonRoutes: Sendable {
  private static let path = "/v1/external-people/{external_id}"

  var all: [Route] {
    [Route("PUT", Self.path, .manager, handler: put), Route("GET", Self.path, .manager, handler: show)]
  }

  private func put(_ request: RequestContext) async throws -> Response {
    let identity = try identity(in: request)
    let body = try await request.body().only(ProfileChange.fields)
    let profile = try ProfileChange(body)
    return try await request.database.write { transaction in
      if let known = try person(knownAs: identity, to: request, in: transaction) {
        // Whoever could change such a person's address could reset their password.
        guard try !transaction.identities.canSignIn(known) else {
          throw Problem.conflict("The person signs in, and keeps their own profile.", code: "own_profile")
        }
        let person = try transaction.people.change(known.id, by: profile)
        return try request.answer(PersonAnswer(person, in: transaction))
      }
      _ = try body.required("name")
      let person = try transaction.people.add(profile)
      try transaction.identities.add(identity, to: person.id)
      return try request.answer(PersonAnswer(person, in: transaction), status: 201)
    }
  }

  private func show(_ request: RequestContext) async throws -> Response {
    let identity = try identity(in: request)
    let answer = try await request.database.read { transaction in
      guard let person = try person(knownAs: identity, to: request, in: transaction) else {
        throw Problem.notFound("person")
      }
      return try PersonAnswer(person, in: transaction)
    }
    return try request.answer(answer)
  }

  private func person(knownAs identity: PersonIdentity, to request: RequestContext, in transaction: AppTransaction)
    throws -> Person?
  {
    guard let person = try transaction.identities.person(knownAs: identity) else { return nil }
    guard try request.caller.has(.admin) || request.isBackend(of: person, in: transaction) else {
      throw Problem.forbidden("The person has a role, so only an admin can manage them.")
    }
    return person
  }

  private func identity(in request: RequestContext) throws -> PersonIdentity {
    let externalID = Field((request.parameters["external_id"] ?? "").json, at: "external_id")
    return try PersonIdentity(
      externalID: externalID.string(limit: PersonIdentity.externalIDLimit), app: app(in: request))
  }

  /// The backend of one app can leave `app` out. For an admin, that means the admin's own ids.
  private func app(in request: RequestContext) throws -> String? {
    let query = try request.http.query()
    if let apps = request.caller.backendApps, query["app"] == nil {
      guard apps.count > 1 else { return apps.first }
      _ = try query.required("app")
    }
    guard let app = try query["app"].read(request.installation.app) else { return nil }
    try request.caller.grant.checkIncludes(app: app)
    return app
  }
}
