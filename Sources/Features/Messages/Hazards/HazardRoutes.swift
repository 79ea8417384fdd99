import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum HazardRoutes {
  static let all = [
    Route("POST", "/v1/hazards", .person, handler: report),
    Route("GET", "/v1/hazards", .role(.publisher), handler: list),
    Route("GET", "/v1/hazards/{id}/photo", .role(.publisher), handler: photo),
    Route("DELETE", "/v1/hazards/{id}", .role(.publisher), handler: dismiss),
  ]

  private struct Receipt: Encodable {
    let id: Hazard.ID
    /// How many publishers can be reached.
    let told: Int
  }

  private static func report(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["text", "location", "photo"])
    let person = try request.signIn().person.id
    let text = try body.required("text").string(limit: 2000)
    let photo = try body["photo"].read(Photo.bytes)
    let place = try Fix(body.required("location"), now: request.now).position
    let receipt = try await request.database.write { transaction in
      let id = try transaction.hazards.add(text, at: place, photo: photo, by: person)
      return Receipt(id: id, told: try transaction.staffNotices.tellOfHazard(text))
    }
    return try request.answer(receipt, status: 201)
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Hazard.ID.self)
    let found = try await request.database.read { try $0.hazards.list(before: page.before, limit: page.rowsToRead) }
    return try request.answer(page.answer(found, position: \.id, item: \.self))
  }

  private static func photo(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Hazard.self)
    let bytes = try await request.database.read { try $0.hazards.photo(of: id) }
    return try request.media(bytes)
  }

  private static func dismiss(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Hazard.self)
    try await request.database.write { transaction in
      try transaction.hazards.remove(id)
      try transaction.audit.record("hazard.dismiss", subject: request.parameters["id"], by: request.principal)
    }
    return .noContent
  }
}
