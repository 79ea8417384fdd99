import Glibc

/// A k-d tree of points in space, so that neither 180° nor a pole is a special case. It never changes.
package struct PointIndex: Sendable {
  private typealias Node = (point: SIMD3<Double>, item: Int32, axis: Int32)

  /// Each range has its root in the middle.
  private var nodes: [Node]
  /// The corners of each range, at the place of its root.
  private var boxes: [(low: SIMD3<Double>, high: SIMD3<Double>)]

  package init(_ points: [Coordinate]) {
    nodes = points.enumerated().map { ($1.inSpace, Int32($0), 0) }
    boxes = Array(repeating: (.zero, .zero), count: nodes.count)
    var ranges = [nodes.indices]
    while let range = ranges.popLast() {
      guard !range.isEmpty else { continue }
      var (low, high) = (nodes[range.lowerBound].point, nodes[range.lowerBound].point)
      for node in nodes[range] { (low, high) = (pointwiseMin(low, node.point), pointwiseMax(high, node.point)) }
      let (spread, middle) = (high - low, range.lowerBound + range.count / 2)
      let axis = spread.x == spread.max() ? 0 : spread.y == spread.max() ? 1 : 2
      select(middle, in: range, along: axis)
      (nodes[middle].axis, boxes[middle]) = (Int32(axis), (low, high))
      ranges += [range.lowerBound..<middle, middle + 1..<range.upperBound]
    }
  }

  /// Hoare's selection: afterwards nothing before `place` is greater than it, and nothing after it is less.
  private mutating func select(_ place: Int, in range: Range<Int>, along axis: Int) {
    var (low, high) = (range.lowerBound, range.upperBound - 1)
    while low < high {
      var (left, right, pivot) = (low, high, nodes[place].point[axis])
      while left <= right {
        while nodes[left].point[axis] < pivot { left += 1 }
        while nodes[right].point[axis] > pivot { right -= 1 }
        guard left <= right else { break }
        nodes.swapAt(left, right)
        (left, right) = (left + 1, right - 1)
      }
      if right < place { low = left }
      if place < left { high = right }
    }
  }

  /// The position in the given list of the nearest point, as the mole digs.
  package func nearest(to point: Coordinate, within metres: Double) -> Int? {
    var (best, bound) = (Int?.none, metres * metres)
    search(nodes.indices, point.inSpace, &bound) { item, distance in
      best = item
      return distance
    }
    return best
  }

  /// The nearest first.
  package func nearest(_ count: Int, to point: Coordinate, within metres: Double = 2e7, where isWanted: (Int) -> Bool)
    -> [Int]
  {
    var (found, bound) = ([(item: Int, distance: Double)](), metres * metres)
    search(nodes.indices, point.inSpace, &bound) { item, distance in
      if isWanted(item) {
        found.insert((item, distance), at: found.lastIndex { $0.distance <= distance }.map { $0 + 1 } ?? 0)
        if found.count > count { found.removeLast() }
      }
      return found.count == count ? found[count - 1].distance : metres * metres
    }
    return found.map(\.item)
  }

  /// Visits the points whose squared distance is below `bound`, which each visit sets anew.
  private func search(
    _ range: Range<Int>, _ target: SIMD3<Double>, _ bound: inout Double,
    visit: (Int, Double) -> Double
  ) {
    guard !range.isEmpty else { return }
    let middle = range.lowerBound + range.count / 2
    let node = nodes[middle]
    let (offset, axis) = (target - node.point, Int(node.axis))
    let (lower, upper) = (range.lowerBound..<middle, middle + 1..<range.upperBound)
    search(offset[axis] < 0 ? lower : upper, target, &bound, visit: visit)
    if case let distance = (offset * offset).sum(), distance < bound { bound = visit(Int(node.item), distance) }
    let beyond = offset[axis] < 0 ? upper : lower
    guard offset[axis] * offset[axis] < bound, !beyond.isEmpty else { return }
    let box = boxes[beyond.lowerBound + beyond.count / 2]
    let gap = target - target.clamped(lowerBound: box.low, upperBound: box.high)
    if (gap * gap).sum() < bound { search(beyond, target, &bound, visit: visit) }
  }
}

extension Coordinate {
  /// Metres from the middle of the earth.
  fileprivate var inSpace: SIMD3<Double> {
    let (sine, squash) = (sin(lat.radians), 0.006_694_379_99)
    let across = 6_378_137 / (1 - squash * sine * sine).squareRoot()
    let level = across * cos(lat.radians)
    return SIMD3(level * cos(lon.radians), level * sin(lon.radians), across * (1 - squash) * sine)
  }
}
