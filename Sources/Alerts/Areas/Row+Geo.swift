import TocsinDatabase
import TocsinGeo

extension Row {
  /// From a column of latitude and the next.
  package func coordinate(_ column: Int) throws -> Coordinate {
    guard let point = validCoordinate(column) else {
      throw DatabaseError.damaged("A stored position is not on the earth")
    }
    return point
  }

  /// Nil for a damaged position, where that must not stop the work on all the others.
  package func validCoordinate(_ column: Int) -> Coordinate? {
    Coordinate(lenient: double(column), lon: double(column + 1))
  }

  package func area(_ column: Int) throws -> Area { try .decode(bytes(column)) }
}

extension Area {
  package static func decode(_ stored: [UInt8]) throws -> Area {
    guard let area = Area(stored: stored) else { throw DatabaseError.damaged("A stored area is damaged") }
    return area
  }
}
