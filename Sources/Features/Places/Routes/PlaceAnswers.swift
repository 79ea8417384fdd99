import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinStore

/// A place as anyone sees it. With an `origin`, it also says how far and which way.
struct PlaceAnswer: Encodable, Sendable {
  private struct Facts: Encodable {
    let id: Place.ID
    let kind: String
    let name: String
    let lat: Double
    let lon: Double
    let distance: Double?
    let bearing: Double?
    let directionsURL: String
    let guide: Bool
    let outline: JSON?
  }

  let place: StoredPlace
  var origin: Coordinate?

  func encode(to encoder: any Encoder) throws {
    let position = place.position
    let facts = Facts(
      id: place.id, kind: place.kind, name: place.name, lat: position.lat, lon: position.lon,
      distance: origin?.distance(to: position), bearing: origin?.bearing(to: position),
      directionsURL: position.walkingDirections, guide: place.hasGuide, outline: place.outline?.geoJSON)
    var details = place.details
    details.name = nil
    try Merged(facts, details).encode(to: encoder)
  }
}

struct BuildingAnswer: Encodable, Sendable {
  @Nullable var name: String?
  @Nullable var site: String?
  let lat: Double
  let lon: Double
  let distance: Double
  let bearing: Double
  let directionsURL: String

  init(_ building: PlaceFinder.Building, from origin: Coordinate) {
    let place = building.nearestPlace
    name = place.building
    site = place.site
    lat = place.position.lat
    lon = place.position.lon
    distance = building.distance
    bearing = origin.bearing(to: place.position)
    directionsURL = place.position.walkingDirections
  }
}

struct KindAnswer: Encodable, Sendable {
  let kind: String
  let places: Int
}

struct FacingAnswer: Encodable, Sendable {
  @Nullable var place: PlaceAnswer?
  let exhibits: [PlaceAnswer]
}

struct ImportAnswer: Encodable, Sendable {
  private static let sampleSize = 10

  let imported: Int
  /// Nil for a dry run.
  @Nullable var updated: Int?
  let rejected: [Rejection]
  let rejectedCount: Int
  let columns: [String: String]
  let encoding: String
  let ignoredColumns: [String]
  let notes: [String]
  /// The names of the first places, by which a person sees whether the file was understood.
  let sample: [String]

  init(_ file: PlaceFile, updated: Int?) {
    imported = file.rows.count
    self.updated = updated
    rejected = file.rejected
    rejectedCount = file.rejectedCount
    columns = file.usedHeadings
    encoding = file.reading.encoding
    ignoredColumns = file.reading.ignoredColumns
    notes = file.reading.notes
    sample = file.rows.prefix(Self.sampleSize).map(\.place.name)
  }
}
