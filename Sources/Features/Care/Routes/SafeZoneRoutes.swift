import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

struct SafeZoneRoutes: Sendable {
  private static let vertexLimit = 2000
  /// Bytes.
  private static let nameLimit = 100
  private static let fields = ["name", "area", "hours"]

  let geocoder: Geocoder

  var all: [Route] {
    [
      Route("GET", "/v1/people/{id}/safe-zones", .careCircle, handler: list),
      Route("POST", "/v1/people/{id}/safe-zones", .careCircle, handler: add),
      Route("PATCH", "/v1/people/{id}/safe-zones/{zone}", .careCircle, handler: change),
      Route("DELETE", "/v1/people/{id}/safe-zones/{zone}", .careCircle, handler: remove),
    ]
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let zones = try await request.database.read { transaction in
      try transaction.safeZones.all(of: request.subject(in: transaction).id)
    }
    return try request.answer(items: zones.map(SafeZoneAnswer.init))
  }

  private func add(_ request: RequestContext) async throws -> Response {
    let body = try await request.caretakersBody(Self.fields)
    let name = try body.required("name").string(limit: Self.nameLimit).trimmed
    let area = try await area(body.required("area"))
    let hours = try body["hours"].read(Hours.init)
    let zone = try await request.database.write { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      var zone = SafeZone(name: name, area: area, hours: hours)
      zone.id = try transaction.safeZones.add(zone, for: patient.id)
      try transaction.watch.redraw(zone.id, of: &patient)
      return zone
    }
    return try request.answer(SafeZoneAnswer(zone), status: 201)
  }

  private func change(_ request: RequestContext) async throws -> Response {
    let body = try await request.caretakersBody(Self.fields)
    let name = try body["name"]?.string(limit: Self.nameLimit).trimmed
    let area: Area? = if let field = body["area"] { try await area(field) } else { nil }
    let hours: Change<Hours> = body.json["hours"] == nil ? .keep : .set(try body["hours"].read(Hours.init))
    let zone = try await request.database.write { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      let old = try namedZone(of: patient, by: request, in: transaction)
      let zone = SafeZone(
        id: old.id, name: name ?? old.name, area: area ?? old.area, hours: hours.applied(to: old.hours))
      try transaction.safeZones.update(zone)
      guard zone.area.stored != old.area.stored || zone.hours != old.hours else { return zone }
      try request.tellOthers("zone_changed", ["zone": zone.name], about: patient, in: transaction)
      try transaction.watch.redraw(zone.id, of: &patient)
      return zone
    }
    return try request.answer(SafeZoneAnswer(zone))
  }

  private func remove(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      let zone = try namedZone(of: patient, by: request, in: transaction)
      try transaction.safeZones.remove(zone.id, of: patient.id)
      try request.tellOthers("zone_removed", ["zone": zone.name], about: patient, in: transaction)
      try transaction.watch.redraw(zone.id, of: &patient)
    }
    return .noContent
  }

  private func namedZone(of patient: Patient, by request: RequestContext, in transaction: AppTransaction) throws
    -> SafeZone
  {
    let id = try request.id(of: SafeZone.self, in: "zone")
    guard let zone = try transaction.safeZones.all(of: patient.id).first(where: { $0.id == id }) else {
      throw Problem.notFound("zone")
    }
    return zone
  }

  /// Reads an area, or a circle given as `{"address", "radius"}`.
  private func area(_ field: Field) async throws -> Area {
    if let address = field["address"] {
      let radius = try field.only(["address", "radius"]).required("radius").double(1...1_000_000)
      return Area(circles: [Circle(try await geocoder.find(address).position, radius: radius)])
    }
    let area = try Area(field)
    guard area.vertices <= Self.vertexLimit else {
      throw field.refusal("may have \(Self.vertexLimit.grouped) vertices.")
    }
    return area
  }
}
