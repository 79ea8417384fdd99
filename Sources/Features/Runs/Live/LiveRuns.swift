import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var liveRuns: LiveRuns { LiveRuns(transaction: self) }
}

extension TimerKind<Run> {
  /// The runner meant to be back by now.
  static let overdue = TimerKind("run_overdue")
  /// The runner has not been seen to move for too long.
  static let still = TimerKind("run_still")
  /// Nobody has ended the run.
  static let forgotten = TimerKind("run_forgotten")
}

/// Records runs from the fixes of their runners' devices, and keeps their timers.
struct LiveRuns: TransactionScoped {
  /// Seconds after which a run that nobody ended is over.
  static let longestRun = 2 * 86400
  /// Seconds by which a fix may be older than the start of the recording.
  private static let earlyFixTolerance = 5.0

  let transaction: AppTransaction

  private var notifier: RunNotifier { RunNotifier(transaction: transaction) }

  /// - Parameter seconds: The time after which the contact is told that the runner is late.
  func start(_ new: Run, backWithin seconds: Int?) throws -> Run {
    try transaction.people.lock(new.person)
    guard try transaction.runs.lockOpen(of: new.person) == nil else {
      throw Problem.conflict("You are on a run. Finish it first.", code: "run_under_way")
    }
    var run = new
    run.startedAt = now
    run.monitor.since = now
    run = try transaction.runs.add(run)
    try transaction.timers.set(.forgotten, for: run.id, at: now + Double(Self.longestRun))
    try restartStillTimer(of: run)
    if let seconds { try transaction.timers.set(.overdue, for: run.id, at: now + Double(seconds)) }
    if let contact = run.monitor.contact, try hasContactAgreed(to: run) == false,
      try !transaction.isBlocked(run.person, by: contact), try transaction.runContacts.ask(contact, for: run.person)
    {
      try notifier.ask(contact, toWatch: run.person)
    }
    return run
  }

  /// Nil for a run that has no contact.
  func hasContactAgreed(to run: Run) throws -> Bool? {
    guard let contact = run.monitor.contact else { return nil }
    guard try !transaction.isBlocked(run.person, by: contact) else { return false }
    return try !run.monitor.needsAgreement || transaction.runContacts.hasAgreed(contact, toHearOf: run.person)
  }

  /// For an account that its address's owner has taken over: nobody whom the holder before has chosen hears of it again.
  func dropContacts(of person: Person.ID) throws {
    try transaction.runContacts.removeAll(of: person)
    guard var run = try transaction.runs.lockOpen(of: person) else { return }
    run.monitor.contact = nil
    try transaction.runs.save(run)
  }

  func record(_ fixes: [Fix], from device: Device.ID, of person: Person.ID) throws {
    guard var run = try transaction.runs.lockOpen(of: person), run.state == .recording else { return }
    if let chosen = run.monitor.device, chosen != device { return }
    let knownSplits = run.meter.splits.count
    let oldAnchor = run.monitor.anchor
    var points: [RunPoint] = []
    for fix in fixes where isNew(fix, to: run) {
      let point = RunPoint(position: fix.position, altitude: fix.altitude, time: fix.time)
      if run.meter.kept < Run.pointLimit { points += run.meter.add(point, accuracy: fix.accuracy) }
      if run.monitor.showsMovement(fix) { run.monitor.anchor = point }
    }
    if !points.isEmpty { run.monitor.device = device }
    if run.monitor.anchor != oldAnchor {
      try restartStillTimer(of: run)
      if run.monitor.isStill { try notifier.tellContact(of: run, .moving) }
      run.monitor.isStill = false
    }
    try transaction.runs.save(run, adding: points)
    try notifier.announceSplits(of: run, after: knownSplits)
  }

  /// A phone's first fix is often one that it remembers, and a batch can come twice.
  private func isNew(_ fix: Fix, to run: Run) -> Bool {
    let lastTime = run.meter.last?.time ?? .epoch
    return fix.time >= run.monitor.since - Self.earlyFixTolerance && fix.time > lastTime
  }

  /// A pause makes a gap in the track and turns off `run_still`. `run_overdue` still fires.
  func change(_ run: inout Run, to state: Run.State) throws {
    guard state != run.state else { return }
    guard run.state != .finished else { throw Problem.conflict("The run is finished.", code: "run_finished") }
    run.state = state
    run.monitor.since = now
    run.meter.endSegment()
    try transaction.timers.clear(.still, for: run.id)
    if state == .recording { try restartStillTimer(of: run) }
    try transaction.runs.save(run)
    guard state == .finished else { return }
    try transaction.timers.clear(.overdue, for: run.id)
    try transaction.timers.clear(.forgotten, for: run.id)
    if run.monitor.hasWarned { try notifier.tellContact(of: run, .back) }
    try notifier.announceResult(of: run)
  }

  /// Deleting a run under way ends it too, so a contact who was warned hears that.
  func remove(_ id: Run.ID, of person: Person.ID) throws {
    if let run = try transaction.runs.lockOpen(of: person), run.id == id, run.monitor.hasWarned {
      try notifier.tellContact(of: run, .back)
    }
    try transaction.runs.remove(id, of: person)
  }

  func warnContact(about id: Run.ID, _ news: RunNotifier.ContactNews) throws {
    guard var run = try transaction.runs.lockOpen(id) else { return }
    if news == .still { run.monitor.isStill = true }
    run.monitor.hasWarned = true
    try transaction.runs.save(run)
    try notifier.tellContact(of: run, news)
  }

  func finishForgotten(_ id: Run.ID) throws {
    guard var run = try transaction.runs.lockOpen(id) else { return }
    // The contact must not be told that the runner has ended the run.
    run.monitor.hasWarned = false
    try change(&run, to: .finished)
  }

  private func restartStillTimer(of run: Run) throws {
    try transaction.timers.set(.still, for: run.id, at: now + run.monitor.patience)
  }
}
