import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

struct Run: Sendable {
  enum State: String, CaseIterable, Sendable, SQLBindable, JSONRepresentable { case recording, paused, finished }
  enum Sex: String, CaseIterable, Sendable, SQLBindable { case female, male }

  var id: Int64 = 0
  let person: Int64
  var state: State
  var name: String?, description: String?
  var startedAt: Instant?
  /// Kilocalories a kilometre, by the runner's profile at the time.
  var burn = 0.0
  var meter = Meter()
  var watch = Watch()

  var calories: Double { burn * meter.distance / 1000 }
}

extension Books {
  private static let runLimit: Int64 = 10_000

  func runs(where condition: SQL) throws -> [Run] {
    try db.all(
      "SELECT id, person_id, state, name, description, started_at, burn, meter, watch FROM runs WHERE \(condition)"
    ) { row in
      try Run(
        id: row.int64(0), person: row.int64(1), state: row.choice(2), name: row.optional(3, row.text),
        description: row.optional(4, row.text),
        startedAt: row.optional(5, row.instant), burn: row.double(6).clamped(to: 0...10_000),
        meter: Meter(stored: JSON(parsing: row.text(7))),
        watch: Watch(stored: JSON(parsing: row.text(8))))
    }
  }

  /// To anyone but its runner, a run does not exist.
  func run(_ id: Int64, of person: Int64, locking: Bool = false) throws -> Run {
    guard
      let run = try runs(where: "id = \(id) AND person_id = \(person) \(locking ? "{for update}" : "" as SQL)").first
    else {
      throw Problem.notFound("run")
    }
    return run
  }

  func add(_ run: inout Run, points: [Point]) throws {
    guard try db.number("SELECT COUNT(*) FROM runs WHERE person_id = \(run.person)") ?? 0 < Self.runLimit else {
      throw Problem.conflict("You have \(Self.runLimit.grouped) runs, which is the limit.", code: "too_many")
    }
    let profile = try runner(run.person)
    run.burn = 1.036 * (profile["weight"]?.double ?? 80) * (profile["sex"]?.string == Run.Sex.female.rawValue ? 0.9 : 1)
    run.id = try db.insert(
      """
      INSERT INTO runs (person_id, state, started_at, burn, meter, watch, distance, ascent)
      VALUES (\(run.person), \(run.state), \(run.startedAt), \(run.burn), '{}', '{}', 0, 0)
      """)
    try save(run, adding: points)
  }

  func save(_ run: Run, adding points: [Point] = []) throws {
    let meter = run.meter
    try db.run(
      """
      UPDATE runs SET state = \(run.state), name = \(run.name), description = \(run.description), meter = \(meter.json.description),
        watch = \(run.watch.json.description), distance = \(meter.distance), duration = \(meter.knownDuration),
        ascent = \(meter.ascent), best_split = \(meter.splits.min()) WHERE id = \(run.id)
      """)
    if !points.isEmpty {
      try db.run("INSERT INTO run_points VALUES (\(run.id), \(meter.kept), \(points.json.description))")
    }
  }

  func points(of run: Run) throws -> [Point] {
    try db.all("SELECT points FROM run_points WHERE run_id = \(run.id) ORDER BY through") {
      try JSON(parsing: $0.text(0)).array ?? []
    }
    .joined().compactMap(Point.init)
  }

  func runner(_ person: Int64) throws -> JSON {
    try db.first("SELECT weight, sex FROM runners WHERE person_id = \(person)") {
      ["weight": $0.optional(0, $0.double), "sex": $0.optional(1, $0.text)]
    }
      ?? ["weight": JSON.null, "sex": JSON.null]
  }

  func view(of run: Run) -> JSON {
    let meter = run.meter
    return [
      "id": ids.text(.run, run.id), "state": run.state, "name": run.name, "description": run.description,
      "started_at": run.startedAt,
      "distance": meter.distance, "duration": meter.knownDuration, "mean_speed": meter.meanSpeed,
      "max_speed": meter.maxSpeed,
      "min_altitude": meter.lowest, "max_altitude": meter.highest, "ascent": meter.lowest.map { _ in meter.ascent },
      "descent": meter.lowest.map { _ in meter.descent }, "calories": run.calories, "dropped": meter.dropped,
      "splits": meter.splits,
    ]
  }

  /// Segments of about 2,000 points in all, each as latitude, longitude, height and metres from the start.
  func track(of run: Run) throws -> JSON {
    var distance = 0.0
    let step = run.meter.kept / 2000 + 1
    return try points(of: run).segments.map { segment in
      segment.indices.compactMap { index -> [Double?]? in
        let point = segment[index]
        if index > 0 { distance += segment[index - 1].position.distance(to: point.position) }
        return index % step == 0 || index == segment.count - 1
          ? [point.position.lat, point.position.lon, point.altitude, distance.rounded()] : nil
      }
    }.json
  }

  func totals(of person: Int64) throws -> JSON {
    try db.first(
      """
      SELECT COUNT(*), SUM(distance), SUM(duration), SUM(ascent), SUM(burn * distance / 1000), MAX(distance), MIN(best_split)
      FROM runs WHERE person_id = \(person) AND state = 'finished'
      """
    ) {
      [
        "runs": $0.int(0), "distance": $0.double(1), "duration": $0.double(2), "ascent": $0.double(3),
        "calories": $0.double(4),
        "longest": $0.optional(5, $0.double), "fastest_split": $0.optional(6, $0.double),
      ]
    } ?? [:]
  }
}
