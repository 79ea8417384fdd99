import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// A person's bookmarks, and the search for an address that helps to make one.
struct BookmarkRoutes: Sendable {
  private struct GeocodeAnswer: Encodable {
    let lat: Double
    let lon: Double
    @Nullable var address: String?
  }

  /// Bytes.
  private static let nameLimit = 100
  private static let placeFields = ["address", "lat", "lon"]
  private static let fields = ["name", "address", "lat", "lon", "home"]
  /// A new bookmark with one of these names is the home, unless the request says otherwise.
  private static let namesOfHome = ["home", "casa"]

  let geocoder: Geocoder

  var all: [Route] {
    [
      Route("GET", "/v1/people/{id}/bookmarks", .careCircle, handler: list),
      Route("POST", "/v1/people/{id}/bookmarks", .careCircle, handler: add),
      Route("PATCH", "/v1/people/{id}/bookmarks/{bookmark}", .careCircle, handler: change),
      Route("DELETE", "/v1/people/{id}/bookmarks/{bookmark}", .careCircle, handler: remove),
      Route("GET", "/v1/geocode", .person, handler: geocode),
    ]
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let query = try request.query("lat", "lon")
    let given = query["lat"] == nil && query["lon"] == nil ? nil : try Coordinate(query)
    let items = try await request.database.read { transaction in
      let person = try request.subject(in: transaction).id
      let here = try given ?? transaction.patients.find(person)?.state.fix?.position
      return try transaction.bookmarks.all(of: person).map { BookmarkAnswer($0, from: here) }
    }
    return try request.answer(items: items)
  }

  private func add(_ request: RequestContext) async throws -> Response {
    // The caller is checked first, so that a stranger cannot make the server ask the geocoder.
    _ = try await request.database.read { try request.subject(in: $0) }
    let body = try await request.body().only(Self.fields)
    let name = try body.required("name").string(limit: Self.nameLimit).trimmed
    let isHome = try body["home"]?.bool() ?? Self.namesOfHome.contains(name.lowercased())
    let place = try await place(in: body)
    let bookmark = try await request.database.write { transaction in
      let person = try request.subject(in: transaction).id
      try transaction.bookmarks.lock(of: person)
      var bookmark = Bookmark(name: name, address: place.address, position: place.position, isHome: isHome)
      bookmark.id = try transaction.bookmarks.add(bookmark, for: person)
      return bookmark
    }
    return try request.answer(BookmarkAnswer(bookmark), status: 201)
  }

  private func change(_ request: RequestContext) async throws -> Response {
    let id = try await request.database.read { transaction in
      let person = try request.subject(in: transaction).id
      return try transaction.bookmarks.get(request.id(of: Bookmark.self, in: "bookmark"), of: person).id
    }
    let body = try await request.body().only(Self.fields)
    let name = try body["name"]?.string(limit: Self.nameLimit).trimmed
    let isHome = try body["home"]?.bool()
    let isMoved = Self.placeFields.contains { body[$0] != nil }
    let place = isMoved ? try await place(in: body) : nil

    // The geocoder can take seconds, so the bookmark is read again, and only what the request names is changed.
    let bookmark = try await request.database.write { transaction in
      let person = try request.subject(in: transaction).id
      try transaction.bookmarks.lock(of: person)
      var bookmark = try transaction.bookmarks.get(id, of: person)
      if let name { bookmark.name = name }
      if let isHome { bookmark.isHome = isHome }
      if let place {
        bookmark.position = place.position
        bookmark.address = place.address
      }
      try transaction.bookmarks.update(bookmark, of: person)
      return bookmark
    }
    return try request.answer(BookmarkAnswer(bookmark))
  }

  private func remove(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      let person = try request.subject(in: transaction).id
      try transaction.bookmarks.remove(request.id(of: Bookmark.self, in: "bookmark"), of: person)
    }
    return .noContent
  }

  private func geocode(_ request: RequestContext) async throws -> Response {
    let query = try request.query("address", "lat", "lon")
    try request.throttle.take(.signIn, for: "geocode \(request.principal.id)", from: request.address)
    let found: AddressedPosition
    if let address = query["address"] {
      found = try await geocoder.find(address)
    } else {
      let position = try Coordinate(query)
      found = AddressedPosition(position: position, address: try await geocoder.address(of: position))
    }
    return try request.answer(GeocodeAnswer(lat: found.position.lat, lon: found.position.lon, address: found.address))
  }

  /// The position and the address that a body gives. The geocoder supplies the one that is left out.
  private func place(in body: Field) async throws -> AddressedPosition {
    let address = try body["address"]?.string(limit: AddressedPosition.addressLimit)
    if let field = body["address"], body["lat"] == nil, body["lon"] == nil {
      return AddressedPosition(position: try await geocoder.find(field).position, address: address)
    }
    let position = try Coordinate(body)
    if let address { return AddressedPosition(position: position, address: address) }
    return AddressedPosition(position: position, address: try? await geocoder.address(of: position))
  }
}
