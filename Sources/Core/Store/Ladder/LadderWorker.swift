import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Does the jobs of the ladder, a slice at a time, each under the lock of its alert.
struct LadderWorker: TransactionScoped {
  /// People in a slice that sends messages, in the background and in the request that publishes.
  private static let usualSlice = 250
  private static let smallSlice = 100
  /// A slice that only lists or withdraws takes so many times as many.
  private static let listingFactor = 8
  /// Batches of devices whose owners are listed in one slice.
  private static let batchesInSlice = 2
  /// Seconds after which a job looks again whether its revision's devices are listed.
  private static let planningWait = 0.1

  let transaction: AppTransaction

  private var jobs: LadderJobStore { transaction.ladderJobs }

  /// Does one slice of an alert's oldest job that is due.
  /// - Returns: Its priority, or nil if another node has done it meanwhile.
  func advance(_ id: Alert.ID) throws -> Priority? {
    let alert = try transaction.alerts.lock(id)
    guard let job = try jobs.nextDue(of: id) else { return nil }
    try doSlice(of: job, for: alert, size: Self.usualSlice)
    return job.priority
  }

  /// Does the jobs that are due until one proves long, so that a small alert needs no further commit. What fails here is
  /// left to the background, where it holds up no push.
  func finishIfSmall(_ id: Alert.ID) throws {
    _ = try transaction.faults.attempt(.ladder(of: id)) {
      let alert = try transaction.alerts.lock(id)
      while let job = try jobs.nextDue(of: id) {
        guard try doSlice(of: job, for: alert, size: Self.smallSlice) else { return }
      }
    }
  }

  /// - Returns: Whether the job is finished.
  @discardableResult private func doSlice(of job: LadderJob, for alert: Alert, size: Int) throws -> Bool {
    if job.task == .listOwners, try isStillPlanned(job.revision) {
      try jobs.postpone(job, until: now + Self.planningWait)
      return false
    }
    let isWanted = job.task == .withdraw || now < alert.revision.expiresAt
    if isWanted, let last = try work(on: job, for: alert, size: size) {
      try jobs.advance(job, through: last)
      return false
    }
    try jobs.remove(job)
    return true
  }

  /// - Returns: The last row that it has dealt with, or nil if that was the end.
  private func work(on job: LadderJob, for alert: Alert, size: Int) throws -> Int64? {
    let after = Person.ID(row: job.doneThrough)
    let sender = StepSender(transaction: transaction, alert: alert, job: job, sliceSize: size)
    switch job.task {
    case .withdraw:
      let current = alert.isCancelled && alert.revision.scope != .reached ? .highest : job.revision
      return try transaction.alertMessages.withdraw(
        of: alert.id, before: current, after: after, limit: size * Self.listingFactor)?.row
    case .listPeople:
      return try listPeople(of: revision(of: job, in: alert), after: after, limit: size * Self.listingFactor)?.row
    case .listOwners:
      return try listOwners(of: revision(of: job, in: alert), after: Device.ID(row: job.doneThrough))?.row
    case .followUp(let earlier):
      return try sender.followUp(on: earlier)?.row
    case .step(let rung):
      return try sender.send(rung, onlyToThoseWithoutPush: false)?.row
    case .earlyStep(let rung):
      return try sender.send(rung, onlyToThoseWithoutPush: true)?.row
    }
  }

  private func listPeople(of revision: Revision, after: Person.ID, limit: Int) throws -> Person.ID? {
    let page = try transaction.peopleFinder.page(of: revision.audiences, after: after, limit: limit)
    try transaction.alertPeople.add(page.items, to: revision)
    guard page.next == nil else { return page.next }
    try jobs.add(LadderJob(.listOwners, of: revision), dueAt: now)
    // These people must not wait for a million devices to be listed, nor for a listing that fails.
    if try isStillPlanned(revision.id) { try transaction.ladder.addSteps(of: revision) }
    return nil
  }

  private func listOwners(of revision: Revision, after start: Device.ID) throws -> Device.ID? {
    let firstOwned: Device.ID? = try sql.value(
      "SELECT MIN(id) FROM devices WHERE id > \(start) AND person_id IS NOT NULL")
    if let firstOwned {
      let after = Device.ID(row: firstOwned.row - 1)
      let through = try transaction.deliveries.horizon(of: revision.id, after: after, batches: Self.batchesInSlice)
      let devices = try transaction.deliveries.all(of: revision.id, in: firstOwned...through).map(\.device)
      try transaction.alertPeople.addOwners(of: devices, to: revision)
      if through < .highest { return through }
    }
    try transaction.ladder.addSteps(of: revision)
    return nil
  }

  private func isStillPlanned(_ revision: Revision.ID) throws -> Bool {
    try sql.exists("SELECT 1 FROM revisions WHERE id = \(revision) AND planned_through IS NOT NULL")
  }

  private func revision(of job: LadderJob, in alert: Alert) throws -> Revision {
    guard job.revision != alert.revision.id else { return alert.revision }
    guard let older = try transaction.alerts.revision(job.revision) else { throw Problem.notFound("revision") }
    return older
  }
}
