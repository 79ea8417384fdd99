import Glibc

/// A k-d tree of points in space, so that neither 180° nor a pole is a special case. It never changes.
///
/// Its distances are along the straight line through the earth.
package struct PointIndex: Sendable {
  private struct Node {
    let point: SIMD3<Double>
    /// The position of the point in the list that was given.
    let item: Int32
    /// The axis along which this node splits its subtree.
    var axis: Int32 = 0
  }

  /// The opposite corners of a box in space.
  private struct Bounds {
    var low: SIMD3<Double>
    var high: SIMD3<Double>

    var longestAxis: Int {
      let size = high - low
      if size.x == size.max() { return 0 }
      if size.y == size.max() { return 1 }
      return 2
    }

    func squaredDistance(to point: SIMD3<Double>) -> Double {
      (point - point.clamped(lowerBound: low, upperBound: high)).squaredLength
    }
  }

  private struct Match {
    let item: Int
    let squaredDistance: Double
  }

  /// A subtree is a range of this list, and has its root in the middle.
  private var nodes: [Node]
  /// The bounds of each subtree, at the position of its root.
  private var bounds: [Bounds]
  private let reaches: [Double]
  /// The largest reach in each subtree, at the position of its root.
  private var subtreeReaches: [Double]

  /// - Parameter reaches: The metres that each point's subject extends around it. Only `visit(reaching:)` uses them.
  package init(_ points: [Coordinate], reaches: [Double]? = nil) {
    self.reaches = reaches ?? Array(repeating: 0, count: points.count)
    subtreeReaches = Array(repeating: 0, count: points.count)
    nodes = points.enumerated().map { index, point in Node(point: point.inSpace, item: Int32(index)) }
    bounds = Array(repeating: Bounds(low: .zero, high: .zero), count: nodes.count)
    var unsplit = [nodes.indices]
    while let subtree = unsplit.popLast() {
      guard !subtree.isEmpty else { continue }
      let root = subtree.middle
      bounds[root] = measure(subtree)
      let axis = bounds[root].longestAxis
      partition(subtree, around: root, along: axis)
      nodes[root].axis = Int32(axis)
      unsplit.append(subtree.beforeMiddle)
      unsplit.append(subtree.afterMiddle)
    }
    noteReaches(in: nodes.indices)
  }

  /// - Returns: The largest reach in the subtree.
  @discardableResult private mutating func noteReaches(in subtree: Range<Int>) -> Double {
    guard !subtree.isEmpty else { return 0 }
    let before = noteReaches(in: subtree.beforeMiddle)
    let after = noteReaches(in: subtree.afterMiddle)
    let largest = max(before, after, reaches[Int(nodes[subtree.middle].item)])
    subtreeReaches[subtree.middle] = largest
    return largest
  }

  private func measure(_ subtree: Range<Int>) -> Bounds {
    let first = nodes[subtree.lowerBound].point
    var result = Bounds(low: first, high: first)
    for node in nodes[subtree] {
      result.low = pointwiseMin(result.low, node.point)
      result.high = pointwiseMax(result.high, node.point)
    }
    return result
  }

  /// Reorders by Hoare's selection, so that nothing before `place` is greater than it and nothing after it is less.
  private mutating func partition(_ range: Range<Int>, around place: Int, along axis: Int) {
    var low = range.lowerBound
    var high = range.upperBound - 1
    while low < high {
      let pivot = nodes[place].point[axis]
      var left = low
      var right = high
      while left <= right {
        while nodes[left].point[axis] < pivot { left += 1 }
        while nodes[right].point[axis] > pivot { right -= 1 }
        guard left <= right else { break }
        nodes.swapAt(left, right)
        left += 1
        right -= 1
      }
      if right < place { low = left }
      if place < left { high = right }
    }
  }

  /// The position of the nearest wanted point in the list that was given.
  package func nearest(to point: Coordinate, within metres: Double, where isWanted: (Int) -> Bool = { _ in true })
    -> Int?
  {
    var best: Int?
    var shortest = metres.squared
    var limit = shortest
    search(nodes.indices, around: point.inSpace, limit: &limit) { match in
      guard isWanted(match.item) else { return shortest }
      best = match.item
      shortest = match.squaredDistance
      return shortest
    }
    return best
  }

  /// The positions of up to `count` wanted points, the nearest first. By default the whole earth is searched.
  package func nearest(
    _ count: Int, to point: Coordinate, within metres: Double = 2e7, where isWanted: (Int) -> Bool
  ) -> [Int] {
    nearest(count, to: point, within: metres, testingAtMost: .max, where: isWanted) ?? []
  }

  /// Like `nearest`, but it gives up and returns nil if it would have to test more points than `testLimit`.
  package func nearest(
    _ count: Int, to point: Coordinate, within metres: Double, testingAtMost testLimit: Int,
    where isWanted: (Int) -> Bool
  ) -> [Int]? {
    var found: [Match] = []
    var tests = 0
    var limit = metres.squared
    search(nodes.indices, around: point.inSpace, limit: &limit) { match in
      tests += 1
      // No point is nearer than 0, so that limit ends the search.
      guard tests <= testLimit else { return 0 }
      if isWanted(match.item) {
        let lastNearer = found.lastIndex { $0.squaredDistance <= match.squaredDistance } ?? -1
        found.insert(match, at: lastNearer + 1)
        if found.count > count { found.removeLast() }
      }
      guard found.count == count, let furthest = found.last else { return metres.squared }
      return furthest.squaredDistance
    }
    return tests <= testLimit ? found.map(\.item) : nil
  }

  /// Visits the positions of the points whose reach comes within `metres` of `point`. Each visit returns the metres
  /// that hold from then on.
  package func visit(reaching point: Coordinate, within metres: Double, _ visit: (Int) -> Double) {
    var metres = metres
    search(nodes.indices, reaching: point.inSpace, within: &metres, visit: visit)
  }

  private func search(
    _ subtree: Range<Int>, reaching target: SIMD3<Double>, within metres: inout Double, visit: (Int) -> Double
  ) {
    guard !subtree.isEmpty else { return }
    let range = metres + subtreeReaches[subtree.middle]
    guard bounds[subtree.middle].squaredDistance(to: target) < range.squared else { return }
    let root = nodes[subtree.middle]
    let offset = target - root.point
    let isBefore = offset[Int(root.axis)] < 0

    search(isBefore ? subtree.beforeMiddle : subtree.afterMiddle, reaching: target, within: &metres, visit: visit)
    if offset.squaredLength < (metres + reaches[Int(root.item)]).squared {
      metres = visit(Int(root.item))
    }
    search(isBefore ? subtree.afterMiddle : subtree.beforeMiddle, reaching: target, within: &metres, visit: visit)
  }

  /// Visits the points whose squared distance is below `limit`. Each visit returns the new limit.
  private func search(
    _ subtree: Range<Int>, around target: SIMD3<Double>, limit: inout Double, visit: (Match) -> Double
  ) {
    guard !subtree.isEmpty else { return }
    let root = nodes[subtree.middle]
    let offset = target - root.point
    let offsetFromSplit = offset[Int(root.axis)]
    let nearSide = offsetFromSplit < 0 ? subtree.beforeMiddle : subtree.afterMiddle
    let farSide = offsetFromSplit < 0 ? subtree.afterMiddle : subtree.beforeMiddle

    search(nearSide, around: target, limit: &limit, visit: visit)
    let squaredDistance = offset.squaredLength
    if squaredDistance < limit {
      limit = visit(Match(item: Int(root.item), squaredDistance: squaredDistance))
    }
    guard offsetFromSplit.squared < limit, !farSide.isEmpty else { return }
    guard bounds[farSide.middle].squaredDistance(to: target) < limit else { return }
    search(farSide, around: target, limit: &limit, visit: visit)
  }
}

extension Range<Int> {
  fileprivate var middle: Int { lowerBound + count / 2 }
  fileprivate var beforeMiddle: Range<Int> { lowerBound..<middle }
  fileprivate var afterMiddle: Range<Int> { middle + 1..<upperBound }
}

extension SIMD3<Double> {
  fileprivate var squaredLength: Double { (self * self).sum() }
}

extension Coordinate {
  /// Metres along the straight line through the earth, as `PointIndex` measures them.
  package func straightDistance(to other: Coordinate) -> Double { (inSpace - other.inSpace).squaredLength.squareRoot() }

  /// The position in metres from the centre of the earth.
  fileprivate var inSpace: SIMD3<Double> {
    let squaredEccentricity = 0.006_694_379_99
    let sine = sin(lat.radians)
    let stretch: Double = 1 - squaredEccentricity * sine * sine
    let radiusOfCurvature = Earth.equatorialRadius / stretch.squareRoot()
    let distanceFromAxis = radiusOfCurvature * cos(lat.radians)
    let x = distanceFromAxis * cos(lon.radians)
    let y = distanceFromAxis * sin(lon.radians)
    let z = radiusOfCurvature * (1 - squaredEccentricity) * sine
    return SIMD3(x, y, z)
  }
}
