import API
import Alerts
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

extension CareRoutes {
  private static let vertexLimit = 2000

  var zoneRoutes: [Route] {
    let path = "/v1/people/{id}/safe-zones"
    return [
      Route("GET", path, Self.circle) { call in
        Response(items: try await call.keeper.read { try $0.safeZones(of: $0.subject(of: call).id).map($0.view) })
      },
      Route("POST", path, Self.circle, handler: saveZone),
      Route("PATCH", path + "/{zone}", Self.circle, handler: saveZone),
      Route("DELETE", path + "/{zone}", Self.circle) { call in
        try await call.keeper.write { books in
          let patient = try books.patientInCare(of: call)
          try books.removeZone(call.id(.zone, "zone"), of: patient.id)
        }
        return .noContent
      },
    ]
  }

  @Sendable private func saveZone(_ call: Call) async throws -> Response {
    _ = try await call.keeper.read { try $0.subject(of: call) }
    let (body, isNew) = (try await call.body().only(["name", "area", "hours"]), call.parameters["zone"] == nil)
    let name = try (isNew ? body.required("name") : body["name"])?.string(limit: 100).trimmed
    let (area, hours) = try await (area(isNew ? body.required("area") : body["area"]), body["hours"].read(Hours.init))
    return try await call.keeper.write { books in
      let person = try books.patientInCare(of: call).id
      let old = isNew ? nil : try books.safeZones(of: person).first { try $0.id == call.id(.zone, "zone") }
      guard let name = name ?? old?.name, let shape = area ?? old?.area, isNew || old != nil else {
        throw Problem.notFound("zone")
      }
      let zone = SafeZone(
        id: old?.id ?? 0, name: name, area: shape, hours: body.json["hours"] == nil ? old?.hours : hours)
      return Response(
        isNew ? 201 : 200, json: try books.save(zone, of: person, hasMoved: shape.stored != old?.area.stored))
    }
  }

  /// An area, or a circle given as `{"address", "radius"}`.
  private func area(_ field: Field?) async throws -> Area? {
    guard let field else { return nil }
    guard let address = field["address"] else {
      let area = try Area(field)
      guard area.vertices <= Self.vertexLimit else {
        throw field.refusal("may have \(Self.vertexLimit.grouped) vertices.")
      }
      return area
    }
    let radius = try field.only(["address", "radius"]).required("radius").double(1...1_000_000)
    return Area(circles: [Circle(try await geocoder.place(address).position, radius: radius)])
  }

  var bookmarkRoutes: [Route] {
    let path = "/v1/people/{id}/bookmarks"
    return [
      Route("GET", path, Self.circle) { call in
        let query = try call.query("lat", "lon")
        let given = query["lat"] == nil && query["lon"] == nil ? nil : try Coordinate(query)
        return Response(
          items: try await call.keeper.read { books in
            let person = try books.subject(of: call).id
            let here = try given ?? books.patient(person, locking: false)?.watch.newest?.position
            return try books.bookmarks(of: person).map { books.view(of: $0, from: here) }
          })
      },
      Route("POST", path, Self.circle, handler: saveBookmark),
      Route("PATCH", path + "/{bookmark}", Self.circle, handler: saveBookmark),
      Route("DELETE", path + "/{bookmark}", Self.circle) { call in
        try await call.keeper.write { books in
          let person = try books.subject(of: call)
          try books.removeBookmark(call.id(.bookmark, "bookmark"), of: person.id)
        }
        return .noContent
      },
      Route("GET", "/v1/geocode", .person) { call in
        let query = try call.query("address", "lat", "lon")
        try call.throttle.take(.signIn, for: "geocode \(call.actor.id)", from: call.address)
        let (position, address): (Coordinate, String?)
        if let text = query["address"] {
          (position, address) = try await geocoder.place(text)
        } else {
          position = try Coordinate(query)
          address = try await geocoder.address(of: position)
        }
        return Response(json: ["lat": position.lat, "lon": position.lon, "address": address])
      },
    ]
  }

  @Sendable private func saveBookmark(_ call: Call) async throws -> Response {
    _ = try await call.keeper.read { try $0.bookmark(of: call) }
    let body = try await call.body().only(["name", "address", "lat", "lon", "home"])
    let isNew = call.parameters["bookmark"] == nil
    let name = try (isNew ? body.required("name") : body["name"])?.string(limit: 100).trimmed
    let isHome = try body["home"]?.bool()
    let isMoved = ["address", "lat", "lon"].contains { body[$0] != nil }
    let place = isNew || isMoved ? try await place(in: body) : nil

    // The geocoder can take seconds, so the bookmark is read again, and only what the request names is changed.
    let view = try await call.keeper.write { books in
      let person = try books.subject(of: call).id
      try books.lockBookmarks(of: person)
      let old = try books.bookmark(of: call)
      guard let name = name ?? old?.name, let position = place?.position ?? old?.position else {
        throw Problem.notFound("bookmark")
      }
      let bookmark = Bookmark(
        id: old?.id ?? 0, name: name, address: place == nil ? old?.address : place?.address, position: position,
        isHome: isHome ?? old?.isHome ?? ["home", "casa"].contains(name.lowercased()))
      return try books.save(bookmark, of: person)
    }
    return Response(isNew ? 201 : 200, json: view)
  }

  /// The position and the address that a body gives. The geocoder supplies the one that is left out.
  private func place(in body: Field) async throws -> (position: Coordinate, address: String?) {
    let address = try body["address"]?.string(limit: 500)
    if let text = body["address"], body["lat"] == nil, body["lon"] == nil {
      return (try await geocoder.place(text).position, address)
    }
    let position = try Coordinate(body)
    if let address { return (position, address) }
    return (position, try? await geocoder.address(of: position))
  }
}

extension Books {
  /// The bookmark that the path names, or nil if it names none.
  fileprivate func bookmark(of call: Call) throws -> Bookmark? {
    let all = try bookmarks(of: subject(of: call).id)
    guard call.parameters["bookmark"] != nil else { return nil }
    let id = try call.id(.bookmark, "bookmark")
    guard let known = all.first(where: { $0.id == id }) else { throw Problem.notFound("bookmark") }
    return known
  }
}
