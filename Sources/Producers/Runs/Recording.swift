import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Books {
  /// Seconds after which a run that nobody ended is over.
  static let longestRun = 2 * 86400

  func openRun(where condition: SQL) throws -> Run? {
    try runs(where: "\(condition) AND state <> 'finished' {for update}").first
  }

  func start(_ run: inout Run, backWithin seconds: Int?) throws {
    try db.run("SELECT 1 FROM people WHERE id = \(run.person) {for update}")
    guard try openRun(where: "person_id = \(run.person)") == nil else {
      throw Problem.conflict("You are on a run. Finish it first.", code: "run_under_way")
    }
    (run.startedAt, run.watch.since) = (now, now)
    try add(&run, points: [])
    try setTimer(.forgotten, for: run.id, at: now + Double(Self.longestRun))
    try setTimer(.still, for: run.id, at: now + run.watch.patience)
    if let seconds { try setTimer(.overdue, for: run.id, at: now + Double(seconds)) }
  }

  func record(_ fixes: [Fix], from device: Int64, of person: Int64) throws {
    guard var run = try openRun(where: "person_id = \(person)"), run.state == .recording,
      run.watch.device ?? device == device
    else { return }
    let (known, anchor) = (run.meter.splits.count, run.watch.anchor)
    var points: [Point] = []
    // A phone's first fix is often one that it remembers, and a batch can come twice.
    for fix in fixes where fix.time >= run.watch.since - 5 && fix.time > run.meter.last?.time ?? .epoch {
      let point = Point(position: fix.position, altitude: fix.altitude, time: fix.time)
      if run.meter.kept < GPX.pointLimit { points += run.meter.add(point, accuracy: fix.accuracy) }
      let moved = run.watch.anchor?.position.distance(to: fix.position) ?? .infinity
      if !fix.isNoise, fix.accuracy <= Meter.vaguest, moved > Watch.step + fix.accuracy { run.watch.anchor = point }
    }
    if !points.isEmpty { run.watch.device = device }
    if run.watch.anchor != anchor {
      try setTimer(.still, for: run.id, at: now + run.watch.patience)
      if run.watch.isStill { try tellContact(of: run, "moving", .high) }
      run.watch.isStill = false
    }
    try save(run, adding: points)
    for (index, seconds) in run.meter.splits.enumerated().dropFirst(known) {
      try tellRunner(of: run, "split", .normal, ["number": "\(index + 1)", "time": clockTime(seconds)])
    }
  }

  /// A pause makes a gap in the track. A runner who has paused can still be overdue.
  func change(_ run: inout Run, to state: Run.State) throws {
    guard state != run.state else { return }
    guard run.state != .finished else { throw Problem.conflict("The run is finished.", code: "run_finished") }
    (run.state, run.watch.since) = (state, now)
    run.meter.endSegment()
    try clearTimer(.still, for: run.id)
    if state == .recording { try setTimer(.still, for: run.id, at: now + run.watch.patience) }
    try save(run)
    guard state == .finished else { return }
    for timer in [TimerKind.overdue, .forgotten] { try clearTimer(timer, for: run.id) }
    if run.watch.hasWorried { try tellContact(of: run, "back", .high) }
    try celebrate(run)
  }

  func celebrate(_ run: Run) throws {
    let (meter, kilometres) = (run.meter, (run.meter.distance / 1000).fixed(2))
    guard let duration = meter.knownDuration else { return }
    try tellRunner(
      of: run, "finished", .low,
      ["km": kilometres, "time": clockTime(duration), "calories": "\(Int(run.calories.rounded()))"])
    let best = try db.first(
      "SELECT MAX(distance), MIN(best_split) FROM runs WHERE person_id = \(run.person) AND id <> \(run.id) AND duration IS NOT NULL"
    ) { (distance: $0.optional(0, $0.double), split: $0.optional(1, $0.double)) }
    if meter.distance >= (best?.distance ?? .infinity) + 10 {
      try tellRunner(of: run, "longest", .normal, ["km": kilometres])
    }
    if let split = meter.splits.min(), split <= (best?.split ?? 0) - 1 {
      try tellRunner(of: run, "fastest", .normal, ["time": clockTime(split)])
    }
  }

  func worry(about id: Int64, _ reason: String) throws {
    guard var run = try openRun(where: "id = \(id)") else { return }
    (run.watch.isStill, run.watch.hasWorried) = (run.watch.isStill || reason == "still", true)
    try save(run)
    try tellContact(of: run, reason, .urgent)
  }

  private func tellContact(of run: Run, _ news: String, _ priority: Priority) throws {
    guard let contact = run.watch.contact, try !hasBlocked(contact, run.person) else { return }
    let place = priority == .urgent ? run.meter.last?.position : nil
    let values = [
      "name": try person(run.person).name, "minutes": "\(Int(run.watch.patience / 60))",
      "link": place?.walkingDirections ?? "",
    ]
    var content = Content(phrase: "run.\(news)", kind: "run_\(news)", values)
    if let place { content.data = ["lat": place.lat, "lon": place.lon] }
    try mailThoseWithoutDevice(tell([contact], priority, content), among: [contact])
  }

  private func tellRunner(of run: Run, _ news: String, _ priority: Priority, _ values: [String: String]) throws {
    var content = Content(
      phrase: "run.\(news)", kind: ["longest", "fastest"].contains(news) ? "run_best" : "run_\(news)", values)
    (content.data, content.apple.collapseID) = (["run": ids.text(.run, run.id)], "run-\(news)")
    try tell([run.person], priority, content, lifetime: 3600)
  }
}

/// As 4:05 or 1:02:03.
private func clockTime(_ seconds: Double) -> String {
  let whole = Int(seconds.rounded())
  return (whole < 3600 ? "\(whole / 60)" : "\(whole / 3600):\((whole / 60 % 60).padded(to: 2))") + ":"
    + (whole % 60).padded(to: 2)
}
