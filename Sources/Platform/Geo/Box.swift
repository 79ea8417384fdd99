import Glibc
import TocsinSupport

/// A range of latitudes and one of longitudes. It never crosses 180°.
package struct Box: Equatable, Sendable {
  package var south = 90.0, north = -90.0, west = 180.0, east = -180.0

  package init(_ point: Coordinate) { (south, north, west, east) = (point.lat, point.lat, point.lon, point.lon) }

  package init(around boxes: some Sequence<Box>) {
    for box in boxes {
      (south, north) = (min(south, box.south), max(north, box.north))
      (west, east) = (min(west, box.west), max(east, box.east))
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
    var (box, degrees) = (self, metres * 1.001 / Coordinate.shortestDegree)
    (box.south, box.north) = (max(-90, south - degrees), min(90, north + degrees))
    let sideways = degrees / max(1e-9, cos(max(-box.south, box.north).radians))
    (box.west, box.east) = east - west + 2 * sideways >= 360 ? (-180, 180) : (west - sideways, east + sideways)
    return [0, -360, 360].compactMap { shift in
      var part = box
      (part.west, part.east) = (max(-180, box.west + shift), min(180, box.east + shift))
      return part.west < part.east || shift == 0 ? part : nil
    }
  }
}

/// A square of a quadtree over the map. Its points have consecutive numbers in Z-order, so a B-tree finds them.
package struct Cell: Hashable, Sendable {
  /// The finest level, whose cells are about 2 m across. It is part of every stored number.
  private static let depth = 24

  private let level: Int, number: Int64

  private init(level: Int, row: Int64, column: Int64) {
    func spread(_ value: Int64) -> Int64 { (0..<level).reduce(0) { $0 | (value >> $1 & 1) << (2 * $1) } }
    (self.level, number) = (level, spread(row) << 1 | spread(column))
  }

  private init(level: Int, number: Int64) { (self.level, self.number) = (level, number) }

  private static func place(_ degrees: Double, of span: Double, level: Int) -> Int64 {
    Int64((degrees / span + 0.5).clamped(to: 0...1) * Double(1 << level)).clamped(to: 0...(1 << level) - 1)
  }

  /// The number of a point, below 2^48.
  package static func number(of point: Coordinate) -> Int64 {
    Cell(level: depth, row: place(point.lat, of: 180, level: depth), column: place(point.lon, of: 360, level: depth))
      .number
  }

  /// Tells cells of all levels apart.
  package var key: Int64 { 1 << (2 * level) | number }

  /// The keys of the cells that hold a point, at the levels that `coarseCover` uses.
  package static func keys(above point: Coordinate) -> [Int64] {
    let finest = number(of: point)
    return coarseLevels.map { Cell(level: $0, number: finest >> (2 * (depth - $0))).key }
  }

  private static let coarseLevels = [12, 9, 6, 3, 0]

  /// A few cells that hold all of `boxes`.
  package static func coarseCover(_ boxes: [Box]) -> Set<Cell> { cover(boxes, limit: 64, levels: coarseLevels) }

  /// Ranges of point numbers that hold all of `boxes`, and little more.
  package static func ranges(covering boxes: [Box]) -> [ClosedRange<Int64>] {
    var ranges: [ClosedRange<Int64>] = []
    for cell in cover(boxes, limit: 1024, levels: (0...depth).reversed()).sorted(by: { $0.number < $1.number }) {
      let shift = 2 * (depth - cell.level)
      let start =
        ranges.last?.upperBound == cell.number << shift - 1 ? ranges.removeLast().lowerBound : cell.number << shift
      ranges.append(start...(cell.number + 1) << shift - 1)
    }
    return ranges
  }

  /// The cells of the first level at which `limit` of them are enough.
  private static func cover(_ boxes: [Box], limit: Int, levels: [Int]) -> Set<Cell> {
    search: for level in levels {
      var cells = Set<Cell>()
      for box in boxes {
        let rows = place(box.south, of: 180, level: level)...place(box.north, of: 180, level: level)
        let columns = place(box.west, of: 360, level: level)...place(box.east, of: 360, level: level)
        guard rows.count * columns.count <= limit, cells.count <= limit else { continue search }
        for row in rows { for column in columns { cells.insert(Cell(level: level, row: row, column: column)) } }
      }
      if cells.count <= limit { return cells }
    }
    return []
  }
}
