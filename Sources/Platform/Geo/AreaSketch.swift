import TocsinSupport

/// A coarse picture of an area, which answers for the points that are not close to a line of its polygons. Its size
/// does not depend on their vertices.
package struct AreaSketch: Sendable {
  /// What one rectangle of the grid holds.
  private enum Patch: Sendable {
    case outside, inside
    /// A line may pass through it.
    case border
  }

  /// Cuts a range of degrees into rows, or into columns.
  private struct Axis: Sendable {
    /// A shorter range counts as this many degrees, so that a patch is far larger than any error of rounding.
    private static let shortestLength = 1e-4

    private let start: Double
    private let step: Double

    init(from start: Double, to end: Double) {
      self.start = start
      step = max(Self.shortestLength, end - start) / Double(AreaSketch.side)
    }

    /// What lies beyond an end belongs to the patch at that end.
    func index(of degrees: Double) -> Int {
      let steps = (degrees - start) / step
      return Int(steps.clamped(to: 0...Double(AreaSketch.side - 1)))
    }

    func middle(of index: Int) -> Double { start + (Double(index) + 0.5) * step }
  }

  /// Patches along each side of the grid.
  private static let side = 256

  private let circles: Area
  /// The box around the polygons, which the grid covers.
  private let box: Box
  private let rows: Axis
  private let columns: Axis
  /// Row by row, from the south-west.
  private var patches: [Patch] = []

  package init(of area: Area) {
    circles = Area(circles: area.circles)
    box = Box(around: area.polygons.map(\.shell.box))
    rows = Axis(from: box.south, to: box.north)
    columns = Axis(from: box.west, to: box.east)

    let polygons = Area(polygons: area.polygons)
    let edgeCounts = countEdges(of: area.polygons)
    for row in 0..<Self.side {
      var previous = Patch.border
      for column in 0..<Self.side {
        if edgeCounts[row][column] > 0 {
          previous = .border
        } else if previous == .border {
          // Until the next line, the patches of this row are all on the same side.
          let middle = Coordinate(lat: rows.middle(of: row), lon: columns.middle(of: column))
          previous = polygons.contains(middle) ? .inside : .outside
        }
        patches.append(previous)
      }
    }
  }

  /// About how much memory it takes.
  package var byteCount: Int { patches.count + circles.circles.count * MemoryLayout<Circle>.stride }

  /// What `Area.touches` would answer, or nil if only the area itself can tell.
  package func touches(_ point: Coordinate, within metres: Double) -> Bool? {
    if circles.touches(point, within: metres) { return true }
    if box.contains(point), patch(row: rows.index(of: point.lat), column: columns.index(of: point.lon)) == .inside {
      return true
    }
    return Box(point).widened(by: metres).allSatisfy(isOutside) ? false : nil
  }

  private func isOutside(_ window: Box) -> Bool {
    guard box.overlaps(window) else { return true }
    for row in rows.index(of: window.south)...rows.index(of: window.north) {
      for column in columns.index(of: window.west)...columns.index(of: window.east) {
        guard patch(row: row, column: column) == .outside else { return false }
      }
    }
    return true
  }

  private func patch(row: Int, column: Int) -> Patch { patches[row * Self.side + column] }

  /// For each patch, how many edges have a box that reaches into it. An edge marks only the corners of its box, and
  /// running sums fill in the rest, so a long edge costs no more than a short one.
  private func countEdges(of polygons: [Polygon]) -> [[Int]] {
    var counts = Array(repeating: Array(repeating: 0, count: Self.side + 1), count: Self.side + 1)
    for ring in polygons.flatMap(\.rings) {
      for edge in ring.points.edges {
        let firstRow = rows.index(of: edge.south)
        let rowBeyond = rows.index(of: edge.north) + 1
        let firstColumn = columns.index(of: edge.west)
        let columnBeyond = columns.index(of: edge.east) + 1
        counts[firstRow][firstColumn] += 1
        counts[firstRow][columnBeyond] -= 1
        counts[rowBeyond][firstColumn] -= 1
        counts[rowBeyond][columnBeyond] += 1
      }
    }
    for row in 0..<Self.side {
      var sumInRow = 0
      for column in 0..<Self.side {
        sumInRow += counts[row][column]
        let sumBelow = row > 0 ? counts[row - 1][column] : 0
        counts[row][column] = sumInRow + sumBelow
      }
    }
    return counts
  }
}
