import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  var ladderJobs: LadderJobStore { LadderJobStore(transaction: self) }
}

struct LadderJobStore: TransactionScoped {
  let transaction: AppTransaction

  func add(_ job: LadderJob, dueAt: Instant) throws {
    let task = job.task.stored
    try sql.run(
      """
      INSERT INTO ladder_jobs (alert_id, revision_id, task, argument, only_person, done_through, priority, due_at)
      VALUES (\(job.alert), \(job.revision), \(task.name), \(task.argument), \(job.onlyPerson), 0, \(job.priority), \(dueAt))
      """)
    if dueAt <= now { sql.afterCommit(installation.options.workAdded) }
  }

  /// The alert of the most urgent job that is due. Among equals, one that has only begun goes before a long one.
  func nextDueAlert() throws -> Alert.ID? {
    try sql.value(
      "SELECT alert_id FROM ladder_jobs WHERE due_at <= \(now) ORDER BY priority DESC, done_through, id LIMIT 1")
  }

  /// The caller holds the alert's lock.
  func nextDue(of alert: Alert.ID) throws -> LadderJob? {
    try select("alert_id = \(alert) AND due_at + 0 <= \(now) ORDER BY id LIMIT 1").first
  }

  func all(of alert: Alert.ID) throws -> [LadderJob] {
    try select("alert_id = \(alert)")
  }

  func advance(_ job: LadderJob, through row: Int64) throws {
    try sql.run("UPDATE ladder_jobs SET done_through = \(row) WHERE id = \(job.id)")
  }

  func postpone(_ job: LadderJob, until time: Instant) throws {
    try sql.run("UPDATE ladder_jobs SET due_at = \(time) WHERE id = \(job.id)")
  }

  func postponeDue(of alert: Alert.ID, until time: Instant) throws {
    try sql.run("UPDATE ladder_jobs SET due_at = \(time) WHERE alert_id = \(alert) AND due_at + 0 <= \(now)")
  }

  func remove(_ job: LadderJob) throws {
    try sql.run("DELETE FROM ladder_jobs WHERE id = \(job.id)")
  }

  func removeAll(of alert: Alert.ID) throws {
    try sql.run("DELETE FROM ladder_jobs WHERE alert_id = \(alert)")
  }

  private func select(_ condition: SQL) throws -> [LadderJob] {
    try sql.all(
      """
      SELECT id, alert_id, revision_id, task, argument, only_person, done_through, priority FROM ladder_jobs
      WHERE \(condition)
      """
    ) { row in
      try LadderJob(
        id: row["id"], alert: row["alert_id"], revision: row["revision_id"], priority: row["priority"],
        task: LadderJob.Task(named: row["task"], argument: row["argument"]), onlyPerson: row["only_person"],
        doneThrough: row["done_through"])
    }
  }
}

extension LadderJob.Task {
  fileprivate var stored: (name: String, argument: Int64) {
    switch self {
    case .withdraw: ("withdraw", 0)
    case .listPeople: ("list_people", 0)
    case .listOwners: ("list_owners", 0)
    case .followUp(let alert): ("follow_up", alert.row)
    case .step(let rung): ("step", Int64(rung.number))
    case .earlyStep(let rung): ("early_step", Int64(rung.number))
    }
  }

  fileprivate init(named name: String, argument: Int64) throws {
    let rung = Rung(Int(argument))
    let tasks: [Self] = [
      .withdraw, .listPeople, .listOwners, .followUp(of: Alert.ID(row: argument)), .step(rung), .earlyStep(rung),
    ]
    guard let task = tasks.first(where: { $0.stored.name == name }) else {
      throw DatabaseError.damaged("The ladder has a job of an unknown kind")
    }
    self = task
  }
}
