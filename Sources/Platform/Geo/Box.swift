import Glibc
import TocsinSupport

/// A range of latitudes and one of longitudes. It never crosses 180°.
package struct Box: Equatable, Sendable {
  /// A margin is made a thousandth larger, so that rounding leaves nothing out.
  private static let marginFactor = 1.001
  /// This stands for the cosine of the latitude at a pole, so that nothing is divided by zero.
  private static let smallestCosine = 1e-9

  // A box starts inside out, so that it holds nothing and any other box widens it.
  package var south = 90.0
  package var north = -90.0
  package var west = 180.0
  package var east = -180.0

  package init(_ point: Coordinate) {
    south = point.lat
    north = point.lat
    west = point.lon
    east = point.lon
  }

  package init(around boxes: some Sequence<Box>) {
    for box in boxes {
      south = min(south, box.south)
      north = max(north, box.north)
      west = min(west, box.west)
      east = max(east, box.east)
    }
  }

  func contains(_ point: Coordinate) -> Bool {
    point.lat >= south && point.lat <= north && point.lon >= west && point.lon <= east
  }

  func overlaps(_ other: Box) -> Bool {
    other.north >= south && other.south <= north && other.east >= west && other.west <= east
  }

  /// One box, or two on either side of 180°, that hold all within `metres` of this one.
  package func widened(by metres: Double) -> [Box] {
    var wide = self
    let latitudeMargin = metres * Self.marginFactor / Earth.shortestDegree
    wide.south = max(-90, south - latitudeMargin)
    wide.north = min(90, north + latitudeMargin)

    // Degrees of longitude are shortest at the edge that is nearest a pole.
    let highestLatitude = max(-wide.south, wide.north)
    let longitudeMargin = latitudeMargin / max(Self.smallestCosine, cos(highestLatitude.radians))
    let width = east - west + 2 * longitudeMargin
    if width >= 360 {
      wide.west = -180
      wide.east = 180
    } else {
      wide.west = west - longitudeMargin
      wide.east = east + longitudeMargin
    }
    return wide.partsOnMap
  }

  /// This box cut at 180°, with what reaches beyond moved to the other side of the map.
  private var partsOnMap: [Box] {
    let shifts: [Double] = [0, -360, 360]
    return shifts.compactMap { shift in
      var part = self
      part.west = max(-180, west + shift)
      part.east = min(180, east + shift)
      guard shift == 0 || part.west < part.east else { return nil }
      return part
    }
  }
}
