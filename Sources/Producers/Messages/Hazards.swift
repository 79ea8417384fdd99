import API
import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

extension Books {
  func hazards(where condition: SQL) throws -> [(id: Int64, view: JSON)] {
    try db.all(
      """
      SELECT h.id, p.name, h.text, h.lat, h.lon, h.at, CASE WHEN h.photo IS NULL THEN 0 ELSE 1 END
      FROM hazards h JOIN people p ON p.id = h.person_id WHERE \(condition)
      """
    ) { row in
      let view: JSON = [
        "id": ids.text(.hazard, row.int64(0)), "name": row.text(1), "text": row.text(2),
        "location": ["lat": row.double(3), "lon": row.double(4)] as JSON, "time": row.instant(5), "photo": row.bool(6),
      ]
      return (row.int64(0), view)
    }
  }

  package func pruneHazards(before time: Instant) throws -> Bool {
    try db.run("DELETE FROM hazards WHERE id IN (SELECT id FROM hazards WHERE at < \(time) LIMIT 100)") > 0
  }
}

extension MessageRoutes {
  private static let hazardLimit: Int64 = 20

  static var hazards: [Route] {
    [
      Route("POST", "/v1/hazards", .person) { call in
        let (body, person) = try await (call.body().only(["text", "location", "photo"]), call.signIn().person.id)
        let (text, photo) = try (body.required("text").string(limit: 2000), body["photo"].read(Profile.photo))
        let place = try Fix(body.required("location"), now: call.now).position
        let id = try await call.keeper.write { books in
          guard try books.db.number("SELECT COUNT(*) FROM hazards WHERE person_id = \(person)") ?? 0 < hazardLimit
          else {
            throw Problem.conflict("You have \(hazardLimit) reports that wait, which is the limit.", code: "too_many")
          }
          return try books.db.insert(
            "INSERT INTO hazards (person_id, text, lat, lon, at, photo) VALUES (\(person), \(text), \(place.lat), \(place.lon), \(books.now), \(photo))"
          )
        }
        return Response(201, json: ["id": call.ids.text(.hazard, id)])
      },
      Route("GET", "/v1/hazards", .role(.publisher)) { call in
        let page = try call.page()
        let found = try await call.keeper.read {
          try $0.hazards(where: "h.id < \(page.before) ORDER BY h.id DESC LIMIT \(page.limit + 1)")
        }
        return Response(json: page.answer(found, position: \.id, view: \.view))
      },
      Route("GET", "/v1/hazards/{id}/photo", .role(.publisher)) { call in
        try call.media(
          await call.keeper.read {
            try $0.db.first("SELECT photo FROM hazards WHERE id = \(call.id(.hazard)) AND photo IS NOT NULL") {
              $0.bytes(0)
            }
          })
      },
      Route("DELETE", "/v1/hazards/{id}", .role(.publisher)) { call in
        try await call.keeper.write { books in
          guard try books.db.run("DELETE FROM hazards WHERE id = \(call.id(.hazard))") == 1 else {
            throw Problem.notFound("hazard")
          }
          try books.audit("hazard.dismiss", subject: call.parameters["id"], by: call.actor)
        }
        return .noContent
      },
    ]
  }
}
