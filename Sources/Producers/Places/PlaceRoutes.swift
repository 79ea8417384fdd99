import API
import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

package enum PlaceRoutes {
  package static var all: [Route] { (finding + editing) }

  private static var finding: [Route] {
    [
      open("/v1/places/nearest", ["lat", "lon", "kind", "limit", "group"] + Filter.names) { books, query in
        list(try books.nearest(limit(query), of: query["kind"].read(placeKind), to: Coordinate(query), Filter(query)))
      },
      open("/v1/places/serving", ["role", "insurance", "kind", "lat", "lon", "limit"]) { books, query in
        if query["insurance"] == nil { _ = try query.required("role") }
        let origin = query["lat"] ?? query["lon"] == nil ? nil : try Coordinate(query)
        return list(try books.nearest(limit(query), of: query["kind"].read(placeKind), to: origin, Filter(query)))
      },
      open("/v1/places/buildings", ["lat", "lon", "limit"]) { list(try $0.buildings(limit($1), near: Coordinate($1))) },
      open("/v1/places/facing", ["lat", "lon", "heading", "kind"]) { books, query in
        let (visitor, heading) = try (Coordinate(query), query.required("heading").double(-360...360))
        let id = try books.facing(heading, from: visitor, kind: query["kind"].read(placeKind))
        return ["place": try id.flatMap { try books.places(where: "id = \($0)", from: visitor).first?.view }]
      },
      open("/v1/places/kinds", []) { books, _ in
        list(
          try books.db.all("SELECT kind, COUNT(*) FROM places GROUP BY kind ORDER BY kind") {
            ["kind": $0.text(0), "places": $0.int(1)]
          })
      },
      Route("GET", "/v1/places", .anyone) { call in
        let page = try call.page("kind", "search")
        let words =
          try page.query["search"]?.string(limit: 200, mayBeEmpty: true).folded.split(separator: " ").prefix(10) ?? []
        let tests: [SQL] =
          try ["id > \(page.after)"] + words.map { "{find}(folded, \(String($0))) > 0" }
          + (page.query["kind"].read(placeKind).map { ["kind = \($0)"] } ?? [])
        let found = try await call.keeper.read(.bulk) {
          try $0.places(where: "\(tests.joined(by: " AND ")) ORDER BY id LIMIT \(page.limit + 1)")
        }
        return Response(json: page.answer(found, position: \.id, view: \.view)).forAnyOrigin
      },
      Route("GET", "/v1/places/{id}", .anyone) { call in
        Response(json: try await call.keeper.read { try $0.view(ofPlace: call.id(.place)) }).forAnyOrigin
      },
    ]
  }

  private static var editing: [Route] {
    [
      Route("POST", "/v1/places", .role(.publisher)) { call in
        let place = try await Place(call.body())
        return Response(
          201, json: try await call.keeper.write { try $0.put(place, as: nil, formerKind: place.kind, by: call.actor) })
      },
      Route("PATCH", "/v1/places/{id}", .role(.publisher)) { call in
        let (id, changes) = try await (call.id(.place), call.body().only(Place.fields).json)
        return Response(
          json: try await call.keeper.write { books in
            let (place, formerKind) = try books.place(id, with: changes)
            return try books.put(place, as: id, formerKind: formerKind, by: call.actor)
          })
      },
      Route("DELETE", "/v1/places/{id}", .role(.publisher)) { call in
        try await call.keeper.write { books in
          guard
            let kind = try books.db.first(
              "DELETE FROM places WHERE id = \(call.id(.place)) RETURNING kind", { $0.text(0) })
          else {
            throw Problem.notFound("place")
          }
          try books.settle(kind: kind)
          try books.audit("place.delete", subject: call.parameters["id"], by: call.actor)
        }
        return .noContent
      },
      Route("POST", "/v1/places/import", .role(.publisher)) { call in
        let query = try call.query("kind", "site", "columns", "dry_run")
        let (kind, named) = try (placeKind(query.required("kind")), Columns.named(query["columns"]))
        let common = (["kind": kind, "site": try query["site"]?.string(limit: 200)] as JSON).compacted
        let file = try await call.file(limit: PlaceFile.sizeLimit) { try PlaceFile($0, common: common, named: named) }
        let updated =
          try query["dry_run"]?.bool() == true ? nil : try await call.keeper.store(file, kind: kind, by: call.actor)
        return Response(json: [
          "imported": file.rows.count, "updated": updated, "rejected": file.rejected,
          "rejected_count": file.rejectedCount, "columns": file.used,
        ])
      },
    ]
  }

  /// A question that anyone may ask, from any page.
  private static func open(_ path: String, _ names: [String], answer: @escaping @Sendable (Books, Field) throws -> JSON)
    -> Route
  {
    Route("GET", path, .anyone) { call in
      let query = try call.request.query().only(names)
      return Response(json: try await call.keeper.read { try answer($0, query) }).forAnyOrigin
    }
  }

  private static func limit(_ query: Field) throws -> Int { try query["limit"]?.int(1...1000) ?? 10 }

  private static func list(_ items: [JSON]) -> JSON { ["items": items, "next": JSON.null] }
}

extension Books {
  func view(ofPlace id: Int64) throws -> JSON {
    guard let found = try places(where: "id = \(id)").first else { throw Problem.notFound("place") }
    return found.view
  }

  fileprivate func put(_ place: Place, as known: Int64?, formerKind: String, by actor: Actor) throws -> JSON {
    let id = try save(place, as: known)
    for kind in Set([place.kind, formerKind]).sorted() { try settle(kind: kind) }
    try audit("place.save", subject: ids.text(.place, id), detail: ["name": place.name], by: actor)
    return try view(ofPlace: id)
  }
}
