import TocsinFormats
import TocsinGeo
import TocsinStore

struct SafeZoneAnswer: Encodable, Sendable {
  let id: SafeZone.ID
  let name: String
  let area: JSON
  @Nullable var hours: Hours?

  init(_ zone: SafeZone) {
    id = zone.id
    name = zone.name
    area = zone.area.polygons.isEmpty ? zone.area.summary : zone.area.geoJSON
    hours = zone.hours
  }
}
