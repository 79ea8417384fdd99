import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var ladder: Ladder { Ladder(transaction: self) }
}

/// Decides when an alert's people are listed, and when each of its steps is due. `LadderWorker` does the work.
package struct Ladder: TransactionScoped {
  /// Seconds after which people with no working device are looked for. A device often proves dead only when it is
  /// pushed to, and a provider down only after some tries.
  private static let earlyLooks = [0, 3, 30]

  package let transaction: AppTransaction

  private var jobs: LadderJobStore { transaction.ladderJobs }

  // MARK: An alert's life

  /// A revision has begun to go out.
  func start(_ revision: Revision, firstPage page: AudiencePage) throws {
    // A push that shows nothing has reached no person.
    guard !revision.content.isForAppAlone || !revision.content.ladder.isEmpty else { return }
    var hasJobs = false
    if revision.number > 1, revision.scope == .all || revision.scope == .reached {
      hasJobs = try addFollowUp(of: revision.alert, with: revision)
    }
    // An all-clear is only for those who were told.
    if revision.scope != .reached, try listPeople(of: revision, firstPage: page) { hasJobs = true }
    if hasJobs { try LadderWorker(transaction: transaction).finishIfSmall(revision.alert) }
  }

  /// Those whom a revision names are listed at once, so that an alert to one device needs no job.
  /// - Returns: Whether it has made a job.
  private func listPeople(of revision: Revision, firstPage page: AudiencePage) throws -> Bool {
    if revision.audience.isNamed, revision.escalation?.isNamed != false, page.isLast {
      try transaction.alertPeople.addNamed(by: revision, withOwnersOf: page.devices)
      return try addSteps(of: revision)
    }
    guard try sql.exists("SELECT 1 FROM people") else { return false }
    try jobs.add(LadderJob(.listPeople, of: revision), dueAt: now)
    return true
  }

  /// An alert has a further revision, which may not have begun yet.
  func follow(_ alert: Alert) throws {
    switch alert.revision.scope {
    case .all, .reached: try stop(alert)
    case .newcomers, .restated: try transaction.alertMessages.bringInLine(with: alert.revision)
    case .unacknowledged, .silent: break
    }
  }

  /// Ends the steps, and withdraws the messages that wait. None of those leaves from now on, even before it is withdrawn.
  func stop(_ alert: Alert) throws {
    try jobs.removeAll(of: alert.id)
    guard try transaction.alertMessages.hasAny(of: alert.id) else { return }
    try jobs.add(LadderJob(.withdraw, of: alert.revision), dueAt: now)
    try LadderWorker(transaction: transaction).finishIfSmall(alert.id)
  }

  /// Someone who walks into an alert's area gets a ladder of their own, which counts from now.
  func welcomeOwner(of device: Device.ID, to alert: Alert) throws {
    guard let person = try transaction.ownership.owners(of: [device])[device] else { return }
    try transaction.alertPeople.add([person], to: alert.revision)
    try addSteps(of: alert.revision, onlyFor: person)
  }

  /// Sends a personal alert by each way that its people were told of an earlier one, whose end it announces.
  package func send(_ alert: Alert, byTheWaysOf earlier: Alert.ID) throws {
    try addFollowUp(of: earlier, with: alert.revision)
  }

  /// Sends a reminder at once by each way of its ladder, to those who have not answered.
  func askAgain(with reminder: Revision) throws {
    for way in Set(reminder.content.ladder.map(\.way)) {
      guard let rung = Rung.askingAgain[way] else { continue }
      try jobs.add(LadderJob(.step(rung), of: reminder), dueAt: now)
    }
    sql.afterCommit(installation.options.workAdded)
  }

  // MARK: Making jobs

  /// - Returns: Whether it has made a job.
  @discardableResult private func addFollowUp(of earlier: Alert.ID, with revision: Revision) throws -> Bool {
    guard try transaction.alertMessages.hasAny(of: earlier) else { return false }
    try jobs.add(LadderJob(.followUp(of: earlier), of: revision), dueAt: now)
    return true
  }

  /// A repeat runs the steps again for those whom it tells for the first time. The others have had each, or are excused.
  /// - Returns: Whether it has made a job.
  @discardableResult func addSteps(of revision: Revision, onlyFor person: Person.ID? = nil) throws -> Bool {
    let start = person == nil ? revision.startsAt : now
    var planned: [(task: LadderJob.Task, delay: Int)] = []
    for (number, step) in revision.content.ladder.enumerated() {
      if revision.content.isFirst(step) {
        planned += Self.earlyLooks.filter { $0 < step.after }.map { (.earlyStep(Rung(number)), $0) }
      }
      planned.append((.step(Rung(number)), step.after))
    }
    if person == nil, try isRepeatWithEmail(revision) { planned.append((.step(.repeatEmail), 0)) }
    for (task, delay) in planned where start + Double(delay) < revision.expiresAt {
      try jobs.add(LadderJob(task, of: revision, onlyFor: person), dueAt: start + Double(delay))
    }
    return !planned.isEmpty
  }

  /// Whether the revision is the repeat that `email_after` names, or a later one.
  private func isRepeatWithEmail(_ revision: Revision) throws -> Bool {
    guard revision.scope == .unacknowledged else { return false }
    let alert = try transaction.alerts.get(revision.alert)
    return alert.repetition?.emailAfter.map { $0 < alert.repeats } == true
  }

  // MARK: In the background

  /// Does one slice of the most urgent job that is due. An alert whose ladder fails holds up no other.
  /// - Returns: The priority of that job, or nil if none is due.
  package func advanceNext() throws -> Priority? {
    guard let alert = try jobs.nextDueAlert() else { return nil }
    switch try transaction.faults.attempt(
      .ladder(of: alert), { try LadderWorker(transaction: transaction).advance(alert) })
    {
    case .done(let priority):
      return priority ?? .background
    case .failed(_, let retryAt):
      try jobs.postponeDue(of: alert, until: retryAt)
      return .background
    }
  }
}
