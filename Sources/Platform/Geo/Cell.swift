import TocsinSupport

/// A square of a quadtree over the map. Its points have consecutive numbers in Z-order, so a B-tree finds them.
///
/// Level 0 is the whole map. Each level splits a cell into four, and so adds two bits to its number.
package struct Cell: Hashable, Sendable {
  /// The finest level, whose cells are about 2 m across. It is part of every stored number.
  private static let finestLevel = 24
  /// The levels at which areas are stored, the finest first. A point is looked up at each of them.
  private static let coarseLevels = [12, 9, 6, 3, 0]
  /// An area is stored as at most this many cells, each of which is a row.
  private static let coarseCellLimit = 64
  /// An area is searched as at most this many cells, each of which may be a query.
  private static let fineCellLimit = 1024

  private let level: Int
  private let number: Int64

  private init(level: Int, number: Int64) {
    self.level = level
    self.number = number
  }

  /// In Z-order, the bits of the row and of the column take turns.
  private init(level: Int, row: Int64, column: Int64) {
    var number: Int64 = 0
    for bit in 0..<level {
      let rowBit: Int64 = (row >> bit) & 1
      let columnBit: Int64 = (column >> bit) & 1
      let pair: Int64 = (rowBit << 1) | columnBit
      number |= pair << (2 * bit)
    }
    self.init(level: level, number: number)
  }

  /// The number of a point, below 2^48.
  package static func number(of point: Coordinate) -> Int64 {
    let row = row(of: point.lat, level: finestLevel)
    let column = column(of: point.lon, level: finestLevel)
    return Cell(level: finestLevel, row: row, column: column).number
  }

  /// The cell's number behind a leading one bit, which tells cells of all levels apart.
  package var key: Int64 {
    let levelMark: Int64 = 1 << (2 * level)
    return levelMark | number
  }

  /// The keys of the cells that hold a point, at the levels that `coarseCover` uses.
  package static func keys(above point: Coordinate) -> [Int64] {
    let pointNumber = number(of: point)
    return coarseLevels.map { level in
      Cell(level: level, number: pointNumber >> bitsBelow(level)).key
    }
  }

  /// A few cells that hold all of `boxes`.
  package static func coarseCover(_ boxes: [Box]) -> Set<Cell> {
    cover(boxes, limit: coarseCellLimit, levels: coarseLevels)
  }

  /// Ranges of point numbers that hold all of `boxes`, and little more.
  package static func ranges(covering boxes: [Box]) -> [ClosedRange<Int64>] {
    let cells = cover(boxes, limit: fineCellLimit, levels: (0...finestLevel).reversed())
    var ranges: [ClosedRange<Int64>] = []
    for cell in cells.sorted(by: { $0.number < $1.number }) {
      let points = cell.pointNumbers
      if let previous = ranges.last, previous.upperBound + 1 == points.lowerBound {
        ranges[ranges.count - 1] = previous.lowerBound...points.upperBound
      } else {
        ranges.append(points)
      }
    }
    return ranges
  }

  private var pointNumbers: ClosedRange<Int64> {
    let first = number << Self.bitsBelow(level)
    let firstOfNextCell = (number + 1) << Self.bitsBelow(level)
    return first...(firstOfNextCell - 1)
  }

  /// How many more bits a point's number has than that of a cell of this level.
  private static func bitsBelow(_ level: Int) -> Int { 2 * (finestLevel - level) }

  /// The cells of the first level at which `limit` of them are enough.
  private static func cover(_ boxes: [Box], limit: Int, levels: [Int]) -> Set<Cell> {
    for level in levels {
      if let cells = cover(boxes, limit: limit, level: level) { return cells }
    }
    return []
  }

  /// Returns nil if it takes more than `limit` cells.
  private static func cover(_ boxes: [Box], limit: Int, level: Int) -> Set<Cell>? {
    var cells = Set<Cell>()
    for box in boxes {
      let rows = row(of: box.south, level: level)...row(of: box.north, level: level)
      let columns = column(of: box.west, level: level)...column(of: box.east, level: level)
      guard rows.count * columns.count <= limit else { return nil }
      for row in rows {
        for column in columns {
          cells.insert(Cell(level: level, row: row, column: column))
        }
      }
      guard cells.count <= limit else { return nil }
    }
    return cells
  }

  private static func row(of lat: Double, level: Int) -> Int64 { index(atShare: lat / 180 + 0.5, level: level) }

  private static func column(of lon: Double, level: Int) -> Int64 { index(atShare: lon / 360 + 0.5, level: level) }

  /// The row or column that lies a share of the way across the map, from 0 to 1.
  private static func index(atShare share: Double, level: Int) -> Int64 {
    let count: Int64 = 1 << level
    let index = Int64(share.clamped(to: 0...1) * Double(count))
    return min(index, count - 1)
  }
}
