import Glibc

/// Compares the three ways to find the devices in an area with a look at every device.
@Suite(.heavy) struct AreaSearchTests {
  /// An area, with a way to measure the metres to it that does not use `Area`.
  private struct Target {
    let area: Area
    let distance: (Coordinate) -> Double
  }

  private let deviceCount = 200
  /// The centres are an ordinary place, one on the antimeridian, and one far north on the prime meridian.
  private let centres = [campus, Coordinate(lat: -17, lon: 179.99), Coordinate(lat: 78, lon: 0.001)]
  private let accuracies: [Double] = [0, 30, 99, 400, 4000, 30_000]
  /// A vaguer fix counts as if it had this accuracy, in metres.
  private let vaguestAccuracy = 5000.0
  /// A fix within so many metres of the limit could fairly fall on either side, and is left out.
  private let tooCloseToCall = 0.5

  private func star(around centre: Coordinate, size: Double, using random: inout SeededRandom) -> Target {
    let star = Star(around: centre, size: size, using: &random)
    return Target(area: Area(polygons: Polygon.pieces([star.corners])), distance: star.distance(from:))
  }

  private func circle(around centre: Coordinate, radius: Double) -> Target {
    Target(area: Area(circles: [Circle(centre, radius: radius)])) { point in
      max(0, point.distance(to: centre) - radius)
    }
  }

  /// Scatters devices around a random area, and checks whom the alerts to that area list.
  /// - Returns: How many devices are in the area.
  private func checkRandomArea(seed: UInt64, on dialect: Dialect) throws -> Int {
    var random = SeededRandom(seed: seed)
    let scratch = try Scratch()
    let world = try World(
      devices: deviceCount, at: dialect == .sqlite ? .inMemory : dialect.fresh(in: scratch))
    let centre = centres[Int(seed) % centres.count]
    let size = pow(10, Double.random(in: 2...5, using: &random))
    let target =
      seed.isMultiple(of: 2) ? star(around: centre, size: size, using: &random) : circle(around: centre, radius: size)

    let liveAlert = try world.publish(.high, to: Audience(area: target.area))
    var expected: [Device.ID] = []
    try world.transaction { transaction in
      for device in World.devices(1...deviceCount) {
        let accuracy = accuracies.randomElement(using: &random) ?? 0
        let span: Double = (size + min(accuracy, 6000)) * 1.3
        let point = centre.moved(
          north: .random(in: -span...span, using: &random), east: .random(in: -span...span, using: &random))
        let gap = target.distance(point)
        let reach = min(accuracy, vaguestAccuracy)
        guard gap == 0 || abs(gap - reach) > tooCloseToCall else { continue }

        try transaction.positions.report([Fix(point, accuracy: accuracy, time: transaction.now)], from: device)
        if gap <= reach {
          expected.append(device)
        }
      }
      try transaction.sql.run("INSERT INTO device_topics (topic, device_id) SELECT 'all', id FROM devices")
    }
    let alertByIndex = try world.publish(.high, to: Audience(area: target.area))
    let alertByWalk = try world.publish(.high, to: Audience(topics: ["all"], area: target.area))

    for alert in [liveAlert, alertByIndex, alertByWalk] {
      let revision = try world.alert(alert).revision.id
      let records = try world.transaction {
        try $0.deliveries.all(of: revision, in: World.device(1)...World.device(deviceCount))
      }
      let listed = records.map(\.device)
      #expect(listed == expected, "seed \(seed), alert \(alert)")
    }
    return expected.count
  }

  @Test(arguments: dialects)
  func `the index, the walk and a live area all find what brute force finds`(dialect: Dialect) throws {
    let lastSeed: UInt64 = dialect == .sqlite ? 24 : 6
    var devicesFound = 0

    for seed in 1...lastSeed {
      devicesFound += try checkRandomArea(seed: seed, on: dialect)
    }

    #expect(devicesFound > 200)
  }
}
