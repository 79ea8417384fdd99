@Suite struct NearestPointTests {
  /// A part of the globe, in degrees. Its longitudes may run past 180.
  private struct Patch {
    let latitudes: ClosedRange<Double>
    let longitudes: ClosedRange<Double>

    func randomPoints(_ count: Int, using random: inout SeededRandom) -> [Coordinate] {
      (0..<count).map { _ in
        let lat = Double.random(in: latitudes, using: &random)
        let lon = Double.random(in: longitudes, using: &random)
        return Coordinate(lat: lat, lon: lon.remainder(dividingBy: 360))
      }
    }
  }

  @Test func `the index finds what a look at every point finds, at the poles and across 180 degrees`() {
    let town = Patch(latitudes: 40.0...40.1, longitudes: 2.0...2.1)
    let pole = Patch(latitudes: 89...90, longitudes: -180...180)
    let antimeridian = Patch(latitudes: -1...1, longitudes: 179...181)
    let singleSpot = Patch(latitudes: 5...5, longitudes: 7...7)
    func isWanted(_ position: Int) -> Bool { position.isMultiple(of: 3) }
    var random = SeededRandom(seed: 11)

    for patch in [town, pole, antimeridian, singleSpot] {
      let points = patch.randomPoints(400, using: &random)
      let index = PointIndex(points)
      for target in patch.randomPoints(20, using: &random) {
        let distances = points.map { target.distance(to: $0) }
        let wantedDistances = points.indices.filter(isWanted).map { distances[$0] }
        let fourShortest = Array(wantedDistances.sorted().prefix(4))

        let toFourNearest = index.nearest(4, to: target, where: isWanted).map { distances[$0] }
        let toNearest = index.nearest(to: target, within: 1e6).map { distances[$0] }

        #expect(toFourNearest == fourShortest)
        #expect(toNearest == distances.min())
      }
    }
  }
}
