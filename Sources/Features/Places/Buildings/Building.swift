import TocsinFormats
import TocsinGeo
import TocsinStore
import TocsinSupport

/// A place of the kind `building`, or all the places that name one building.
struct Building: Sendable {
  /// Metres around a building within which an alert to it reaches phones. A fix from indoors is often that far off.
  private static let alertMargin = 100.0
  /// Metres from a building within which a position is named after it.
  static let nearness = 40.0

  let name: String
  let site: String?
  let centre: Coordinate
  /// Metres from the centre to its farthest corner or place.
  let reach: Double
  let outline: Area?

  /// Metres, which are 0 inside it.
  func distance(from point: Coordinate) -> Double {
    let beyondReach = max(0, point.distance(to: centre) - reach)
    guard let outline, beyondReach <= Self.nearness else { return beyondReach }
    return outline.contains(point) ? 0 : point.distance(to: outline.nearestEdge(to: point) ?? centre)
  }

  var json: JSON {
    let area: JSON = ["lat": centre.lat, "lon": centre.lon, "radius": (reach + Self.alertMargin).rounded(.up)]
    return ["name": name, "site": site, "area": area, "outline": outline?.geoJSON]
  }
}
