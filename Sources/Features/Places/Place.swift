import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

/// A point or an outline that people look for, as checked input.
package struct Place: Sendable, PubliclyIdentified {
  typealias ID = RowID<Place>

  package static let publicIDKind = PublicIDKind(18, noun: "place")
  static let fieldNames = PlaceDetails.textNames + ["kind", "groups", "lat", "lon", "outline"]
  private static let vertexLimit = 10_000

  let kind: String
  package let position: Coordinate
  let outline: Area?
  let details: PlaceDetails

  init(_ fields: Field) throws(Problem) {
    kind = try PlaceKind.name(fields.only(Self.fieldNames).required("kind"))
    outline = try fields["outline"].read(Self.outline)
    if !fields.hasCoordinate, let middle = outline.flatMap(Self.middle) {
      position = middle
    } else {
      position = try Coordinate(fields)
    }
    details = try PlaceDetails(fields)
  }

  /// Many published places have no name of their own, and are called by their kind and where they are.
  var name: String {
    if let name = details.name { return name }
    let words = kind.replacing("_", with: " ")
    let kindName = words.prefix(1).uppercased() + words.dropFirst()
    guard let whereabouts = details.building ?? details.address else { return kindName }
    return "\(kindName), \(whereabouts)"
  }

  /// Metres from its position to its farthest corner.
  package var reach: Double {
    let corners = outline?.polygons.flatMap(\.shell.points) ?? []
    return corners.map(position.distance).max() ?? 0
  }

  private static func outline(_ field: Field) throws(Problem) -> Area {
    let area = try Area(field)
    guard area.circles.isEmpty, area.vertices <= vertexLimit else {
      throw field.refusal("must be GeoJSON polygons with at most \(vertexLimit.grouped) vertices.")
    }
    return area
  }

  /// The mean of the corners, or the edge nearest to it where that lies outside.
  private static func middle(of outline: Area) -> Coordinate? {
    guard let corners = outline.polygons.first?.shell.points.dropLast(), !corners.isEmpty else { return nil }
    let count = Double(corners.count)
    let lat = corners.map(\.lat).reduce(0, +) / count
    let lon = corners.map(\.lon).reduce(0, +) / count
    let mean = Coordinate(lat: lat, lon: lon)
    return outline.contains(mean) ? mean : outline.nearestEdge(to: mean)
  }
}

extension Field {
  /// Whether it gives `lat` or `lon`.
  var hasCoordinate: Bool { self["lat"] != nil || self["lon"] != nil }
}
