import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var runs: RunStore { RunStore(transaction: self) }
}

/// The sums and the bests of a person's finished runs.
struct RunTotals: Encodable, Sendable {
  let runs: Int
  let distance: Double
  let duration: Double
  let ascent: Double
  let calories: Double
  @Nullable var longest: Double?
  @Nullable var fastestSplit: Double?
}

/// Runs and their points. Its queries write `'finished'` as a literal, since a partial index serves nothing else.
struct RunStore: TransactionScoped {
  struct Bests {
    /// Metres.
    let distance: Double?
    /// Seconds for one kilometre.
    let split: Double?
  }

  /// Runs of one person.
  private static let runLimit = 10_000
  /// Far beyond any runner, and near enough that no damaged value overflows when it is rounded.
  private static let mostCaloriesPerKilometre = 10_000.0

  let transaction: AppTransaction

  // MARK: Reading

  /// To anyone but its runner, a run does not exist.
  func get(_ id: Run.ID, of person: Person.ID, locking: Bool = false) throws -> Run {
    let lock: SQL = locking ? "{for update}" : ""
    guard let run = try select("id = \(id) AND person_id = \(person) \(lock)").first else {
      throw Problem.notFound("run")
    }
    return run
  }

  /// The run if it is not finished. No other node can change it until this transaction ends.
  func lockOpen(_ id: Run.ID) throws -> Run? {
    try select("id = \(id) AND state <> 'finished' {for update}").first
  }

  /// The one run of a person that is not finished. No other node can change it until this transaction ends.
  func lockOpen(of person: Person.ID) throws -> Run? {
    try select("person_id = \(person) AND state <> 'finished' {for update}").first
  }

  /// Oldest first.
  func allIDs(of person: Person.ID) throws -> [Run.ID] {
    try sql.values("SELECT id FROM runs WHERE person_id = \(person) ORDER BY id")
  }

  /// Those that exist, oldest first.
  func all(_ runs: [Run.ID]) throws -> [Run] {
    try select("id \(in: runs) ORDER BY id")
  }

  /// Newest first.
  func list(of person: Person.ID, onlyOpen: Bool, before: Run.ID, limit: Int) throws -> [Run] {
    let restriction: SQL = onlyOpen ? "AND state <> 'finished'" : ""
    return try select("person_id = \(person) \(restriction) AND id < \(before) ORDER BY id DESC LIMIT \(limit)")
  }

  func points(of run: Run.ID) throws -> [RunPoint] {
    let parts: [JSON] = try sql.values("SELECT points FROM run_points WHERE run_id = \(run) ORDER BY through")
    return parts.flatMap { $0.array ?? [] }.compactMap(RunPoint.init(stored:))
  }

  func totals(of person: Person.ID) throws -> RunTotals? {
    try sql.first(
      """
      SELECT COUNT(*) AS runs, COALESCE(SUM(distance), 0) AS distance, COALESCE(SUM(duration), 0) AS duration,
        COALESCE(SUM(ascent), 0) AS ascent, COALESCE(SUM(burn * distance / 1000), 0) AS calories,
        MAX(distance) AS longest, MIN(best_split) AS fastest_split
      FROM runs WHERE person_id = \(person) AND state = 'finished'
      """
    ) { row in
      try RunTotals(
        runs: row["runs"], distance: row["distance"], duration: row["duration"], ascent: row["ascent"],
        calories: row["calories"], longest: row["longest"], fastestSplit: row["fastest_split"])
    }
  }

  /// The bests of the same person's other runs. A planned route does not count.
  func bests(beside run: Run) throws -> Bests? {
    try sql.first(
      """
      SELECT MAX(distance) AS distance, MIN(best_split) AS split FROM runs
      WHERE person_id = \(run.person) AND id <> \(run.id) AND duration IS NOT NULL
      """
    ) { row in
      try Bests(distance: row["distance"], split: row["split"])
    }
  }

  private func select(_ condition: SQL) throws -> [Run] {
    try sql.all(
      "SELECT id, person_id, state, name, description, started_at, burn, meter, watch FROM runs WHERE \(condition)"
    ) { row in
      var run = try Run(id: row["id"], person: row["person_id"], state: row["state"])
      run.name = try row["name"]
      run.description = try row["description"]
      run.startedAt = try row["started_at"]
      let burn: Double = try row["burn"]
      run.caloriesPerKilometre = burn.clamped(to: 0...Self.mostCaloriesPerKilometre)
      run.meter = try row.decoded("meter")
      run.monitor = try row.decoded("watch")
      return run
    }
  }

  // MARK: Changing

  /// - Returns: The run with its id, and with the calories of its runner's profile.
  func add(_ new: Run, points: [RunPoint] = []) throws -> Run {
    guard try sql.count("SELECT COUNT(*) FROM runs WHERE person_id = \(new.person)") < Self.runLimit else {
      throw Problem.conflict("You have \(Self.runLimit.grouped) runs, which is the limit.", code: "too_many")
    }
    var run = new
    run.caloriesPerKilometre = try transaction.runners.profile(of: run.person).caloriesPerKilometre
    run.id = try sql.insert(
      """
      INSERT INTO runs (person_id, state, started_at, burn, meter, watch, distance, ascent)
      VALUES (\(run.person), \(run.state), \(run.startedAt), \(run.caloriesPerKilometre), '{}', '{}', 0, 0)
      """, as: Run.self)
    try save(run, adding: points)
    return run
  }

  func save(_ run: Run, adding points: [RunPoint] = []) throws {
    let meter = run.meter
    try sql.run(
      """
      UPDATE runs SET state = \(run.state), name = \(run.name), description = \(run.description), meter = \(json: meter),
        watch = \(json: run.monitor), distance = \(meter.distance), duration = \(meter.knownDuration),
        ascent = \(meter.heights.ascent), best_split = \(meter.splits.min()) WHERE id = \(run.id)
      """)
    if !points.isEmpty {
      try sql.run("INSERT INTO run_points VALUES (\(run.id), \(meter.kept), \(points.json))")
    }
  }

  func remove(_ id: Run.ID, of person: Person.ID) throws {
    guard try sql.run("DELETE FROM runs WHERE id = \(id) AND person_id = \(person)") == 1 else {
      throw Problem.notFound("run")
    }
  }
}
