import TocsinFeatureKit
import TocsinFiles
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore

/// The routes by which publishers keep the places.
struct PlaceRoutes: Sendable {
  let indexes: PlaceIndexCache

  var all: [Route] {
    [
      Route("POST", "/v1/places", .role(.publisher), handler: add),
      Route("PATCH", "/v1/places/{id}", .role(.publisher), handler: change),
      Route("DELETE", "/v1/places/{id}", .role(.publisher), handler: remove),
      Route("POST", "/v1/places/import", .role(.publisher), handler: importFile),
    ]
  }

  private func add(_ request: RequestContext) async throws -> Response {
    let place = try await Place(request.body())
    let stored = try await request.database.write { transaction in
      try PlaceEditor(transaction: transaction, principal: request.principal).add(place)
    }
    return try request.answer(PlaceAnswer(place: stored), status: 201)
  }

  private func change(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Place.self)
    let changes = try await request.body().only(Place.fieldNames).json
    let stored = try await request.database.write { transaction in
      try PlaceEditor(transaction: transaction, principal: request.principal).change(id, by: changes)
    }
    return try request.answer(PlaceAnswer(place: stored))
  }

  private func remove(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Place.self)
    try await request.database.write { transaction in
      try PlaceEditor(transaction: transaction, principal: request.principal).remove(id)
    }
    return .noContent
  }

  private func importFile(_ request: RequestContext) async throws -> Response {
    let query = try request.query("kind", "site", "columns", "dry_run", "charset", "layer")
    let options = try FileOptions(query)
    let kind = try PlaceKind.name(query.required("kind"))
    let named = try Columns.named(in: query["columns"])
    let site = try query["site"]?.string(limit: 200)
    let common: JSON = ["kind": kind, "site": site]
    let file = try await request.file(limit: PlaceFile.sizeLimit) { bytes in
      let plain = try PlainFile(bytes, as: .geoJSON, options: options, limit: PlaceFile.sizeLimit)
      return try PlaceFile(plain, common: common.compacted, named: named)
    }
    if try query["dry_run"]?.bool() == true { return try request.answer(ImportAnswer(file, updated: nil)) }
    let importer = PlaceImporter(database: request.database, indexes: indexes, kind: kind)
    let updated = try await importer.store(file.rows, by: request.principal)
    return try request.answer(ImportAnswer(file, updated: updated))
  }
}
