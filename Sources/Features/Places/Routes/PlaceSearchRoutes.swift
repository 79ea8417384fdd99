import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The questions about places that anyone may ask, from any site's page.
struct PlaceSearchRoutes: Sendable {
  /// Words of a search that count.
  private static let wordLimit = 10

  let indexes: PlaceIndexCache

  var all: [Route] {
    [
      Route("GET", "/v1/places/nearest", .anyone) { try await nearest($0).forAnyOrigin },
      Route("GET", "/v1/places/serving", .anyone) { try await serving($0).forAnyOrigin },
      Route("GET", "/v1/places/buildings", .anyone) { try await buildings($0).forAnyOrigin },
      Route("GET", "/v1/places/facing", .anyone) { try await facing($0).forAnyOrigin },
      Route("GET", "/v1/places/kinds", .anyone) { try await kinds($0).forAnyOrigin },
      Route("GET", "/v1/places", .anyone) { try await list($0).forAnyOrigin },
      Route("GET", "/v1/places/{id}", .anyone) { try await show($0).forAnyOrigin },
    ]
  }

  private func nearest(_ request: RequestContext) async throws -> Response {
    let query = try request.query("lat", "lon", "kind", "limit", "group", "site", "building", "floor", "category")
    return try await answerNearest(request, count: limit(in: query), of: kind(in: query), to: Coordinate(query), query)
  }

  private func serving(_ request: RequestContext) async throws -> Response {
    let query = try request.query("role", "insurance", "kind", "lat", "lon", "limit")
    if query["insurance"] == nil { _ = try query.required("role") }
    let origin = query.hasCoordinate ? try Coordinate(query) : nil
    return try await answerNearest(request, count: limit(in: query), of: kind(in: query), to: origin, query)
  }

  private func answerNearest(
    _ request: RequestContext, count: Int, of kind: String?, to origin: Coordinate?, _ query: Field
  ) async throws -> Response {
    let filter = try PlaceFilter(query)
    let places = try await request.database.read { transaction in
      guard let origin else { return try finder(in: transaction).serving(count, of: kind, matching: filter) }
      return try finder(in: transaction).nearest(count, of: kind, to: origin, matching: filter)
    }
    return try request.answer(items: places.map { PlaceAnswer(place: $0, origin: origin) })
  }

  private func buildings(_ request: RequestContext) async throws -> Response {
    let query = try request.query("lat", "lon", "limit")
    let count = try limit(in: query)
    let origin = try Coordinate(query)
    let buildings = try await request.database.read { try finder(in: $0).buildings(count, near: origin) }
    return try request.answer(items: buildings.map { BuildingAnswer($0, from: origin) })
  }

  private func facing(_ request: RequestContext) async throws -> Response {
    let query = try request.query("lat", "lon", "heading", "kind")
    let visitor = try Coordinate(query)
    let heading = try query.required("heading").double(-360...360)
    let kind = try kind(in: query)
    let answer = try await request.database.read { transaction in
      let finder = finder(in: transaction)
      let place = try finder.place(of: kind, facedFrom: visitor, heading: heading)
      let exhibits = try place.map(finder.exhibits) ?? []
      return FacingAnswer(
        place: place.map { PlaceAnswer(place: $0, origin: visitor) },
        exhibits: exhibits.map { PlaceAnswer(place: $0, origin: visitor) })
    }
    return try request.answer(answer)
  }

  private func kinds(_ request: RequestContext) async throws -> Response {
    _ = try request.query()
    let kinds = try await request.database.read { try indexes.current(of: nil, in: $0) }
    let counts = kinds.map { KindAnswer(kind: $0.kind, places: $0.count) }
    // A kind has no places yet when its first import starts.
    return try request.answer(items: counts.filter { $0.places > 0 })
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Place.ID.self, taking: ["kind", "search"])
    let search = try page.query.search()
    let words = search.folded.split(separator: " ").prefix(Self.wordLimit).map(String.init)
    let kind = try kind(in: page.query)
    let places = try await request.database.read(.bulk) { transaction in
      try transaction.places.list(of: kind, matching: words, after: page.after, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(places, position: \.id) { PlaceAnswer(place: $0) })
  }

  private func show(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Place.self)
    let place = try await request.database.read { try $0.places.get(id) }
    return try request.answer(PlaceAnswer(place: place))
  }

  private func finder(in transaction: AppTransaction) -> PlaceFinder {
    PlaceFinder(transaction: transaction, indexes: indexes)
  }

  private func limit(in query: Field) throws -> Int {
    try query["limit"]?.int(1...1000) ?? 10
  }

  private func kind(in query: Field) throws -> String? {
    try query["kind"].read(PlaceKind.name)
  }
}
