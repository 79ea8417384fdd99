import API
import Alerts
import Formats
import Geo
import Networking
import Support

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
    let old = try await call.keeper.read { books -> Bookmark? in
      let all = try books.bookmarks(of: books.subject(of: call).id)
      guard call.parameters["bookmark"] != nil else { return nil }
      guard let known = try all.first(where: { try $0.id == call.id(.bookmark, "bookmark") }) else {
        throw Problem.notFound("bookmark")
      }
      return known
    }
    let body = try await call.body().only(["name", "address", "lat", "lon", "home"])
    let name = try body["name"]?.string(limit: 100).trimmed ?? old?.name ?? body.required("name").string(limit: 100)
    var address = try body["address"]?.string(limit: 500)
    let position: Coordinate
    if let text = body["address"], body["lat"] == nil, body["lon"] == nil {
      position = try await geocoder.place(text).position
    } else if let old, body["lat"] == nil, body["lon"] == nil {
      (position, address) = (old.position, old.address)
    } else {
      position = try Coordinate(body)
      if address == nil { address = try? await geocoder.address(of: position) }
    }
    let isHome = try body["home"]?.bool() ?? old?.isHome ?? ["home", "casa"].contains(name.lowercased())
    let bookmark = Bookmark(id: old?.id ?? 0, name: name, address: address, position: position, isHome: isHome)
    return Response(
      old == nil ? 201 : 200, json: try await call.keeper.write { try $0.save(bookmark, of: $0.subject(of: call).id) })
  }
}
