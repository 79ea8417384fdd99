import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Loads and shows the named areas by which official sources and publishers say where a hazard is.
enum ZoneRoutes {
  private static let zonePath = "/v1/zones/{scheme}/{code}"
  /// Bytes of a title, and of a search.
  private static let titleLimit = ZoneFile.titleLimit
  /// Bytes of a file, also once it is unpacked. `tocsin import zones` takes larger ones, which it sends zone by zone.
  private static let fileLimit = 64 << 20
  private static let zonesInSlice = 20

  static let all = [
    Route("PUT", zonePath, .role(.admin), handler: put),
    Route("GET", zonePath, .scoped(.publisher), handler: show),
    Route("DELETE", zonePath, .role(.admin), handler: remove),
    Route("POST", "/v1/zones/import", .role(.admin), handler: importFile),
    Route("GET", "/v1/zones", .scoped(.publisher), handler: list),
    Route("GET", "/v1/zones/outlines", .staff, handler: listOutlines),
  ]

  private struct ZoneAnswer: Encodable {
    let name: String
    @Nullable var title: String?
  }

  private static func put(_ request: RequestContext) async throws -> Response {
    let name = try zoneName(in: request)
    let title = try request.query("title")["title"]?.string(limit: titleLimit)
    let area = try await Area(request.body(limit: request.server.settings.limits.area))
    let isNew = try await request.database.write { transaction in
      try transaction.reconciler.scheduleReviewOfEventsThatLackZones()
      return try transaction.zones.put(name, title: title, area: area)
    }
    return try request.answer(ZoneAnswer(name: name.description, title: title), status: isNew ? 201 : 200)
  }

  private static func importFile(_ request: RequestContext) async throws -> Response {
    let query = try request.query("scheme", "code", "title", "charset", "layer", "dry_run")
    let isDryRun = try query["dry_run"]?.bool() ?? false
    let file = try await request.file(limit: fileLimit) { try ZoneFile($0, query: query, limit: fileLimit) }
    guard !isDryRun, let scheme = file.zones.first?.name.scheme else { return try request.answer(file.answer) }
    try await request.database.write { transaction in
      let detail = ["zones": file.zones.count]
      try transaction.audit.record("zone.import", subject: scheme, detail: detail, by: request.principal)
    }
    for slice in file.zones.chunks(of: zonesInSlice) {
      try await request.database.write(.bulk) { transaction in
        try transaction.reconciler.scheduleReviewOfEventsThatLackZones()
        for zone in slice { _ = try transaction.zones.put(zone.name, title: zone.title, area: zone.area) }
      }
    }
    return try request.answer(file.answer)
  }

  private static func show(_ request: RequestContext) async throws -> Response {
    let name = try zoneName(in: request)
    let area = try await request.database.read { try $0.zones.area(of: name) }
    guard let area else { throw Problem.notFound("zone") }
    return Response(json: area.geoJSON)
  }

  private static func remove(_ request: RequestContext) async throws -> Response {
    let name = try zoneName(in: request)
    try await request.database.write { transaction in
      try transaction.zones.remove(name)
      try transaction.audit.record("zone.delete", subject: name.description, by: request.principal)
    }
    return .noContent
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Int.self, taking: ["search"])
    let search = try page.query["search"]?.string(limit: titleLimit, mayBeEmpty: true) ?? ""
    let zones = try await request.database.read { transaction in
      try transaction.zones.list(matching: search, offset: page.after, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(counted: zones.map { ZoneAnswer(name: $0.name, title: $0.title) }))
  }

  private static func listOutlines(_ request: RequestContext) async throws -> Response {
    _ = try request.query()
    let zones = try await request.database.read(.bulk) { try $0.zones.ownZones() }
    let items: [JSON] = zones.map { ["name": $0.listing.name, "title": $0.listing.title, "outline": $0.area.geoJSON] }
    return try request.answer(items: items)
  }

  private static func zoneName(in request: RequestContext) throws(Problem) -> ZoneName {
    let name = ZoneName(scheme: request.parameters["scheme"] ?? "", code: request.parameters["code"] ?? "")
    guard let name, !name.code.contains(":") else {
      throw .invalid("A zone's scheme and code have 1 to \(ZoneName.partLimit) bytes each, and the code has no colon.")
    }
    return name
  }
}
