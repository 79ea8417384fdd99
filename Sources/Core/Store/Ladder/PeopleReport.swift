import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Who has been warned. It is about the last wording of an alert that was no all-clear.
package struct PeopleReport: Sendable {
  package enum Status: String, Encodable, Sendable {
    /// Some provider has accepted a push or a message for the person.
    case reached
    /// None has yet, and something is on its way or still to come.
    case pending
    /// Nothing has got through, and nothing more will be tried.
    case unreachable
  }

  /// Batches of each revision that are unpacked at a time.
  private static let batchesAtOnce = 20

  /// In order of id.
  package let targeted: [Person.ID]
  /// Whether further people may still be found.
  package let isListing: Bool
  /// Whether a step of the ladder is yet to be taken.
  package let hasStepsToCome: Bool
  package private(set) var received = Set<Person.ID>()
  /// Those who have answered since that wording began, and those who have answered at any time.
  package private(set) var acknowledged = Set<Person.ID>()
  package private(set) var everAcknowledged = Set<Person.ID>()
  private var reached = Set<Person.ID>()
  /// Those for whom a text or a call was accepted. A report should follow.
  private var telephoned = Set<Person.ID>()
  private var pending = Set<Person.ID>()

  package init(of alert: Alert, in transaction: AppTransaction) throws {
    let warning = try transaction.alerts.lastWarning(of: alert.id)
    let people = transaction.alertPeople.query(of: alert.id, since: warning.id)
    let jobs = try transaction.ladderJobs.all(of: alert.id)
    targeted = try transaction.sql.values("\(people) ORDER BY person_id")
    isListing = jobs.contains { $0.task == .listPeople || $0.task == .listOwners }
    hasStepsToCome = jobs.contains { if case .step = $0.task { true } else { false } }
    guard !targeted.isEmpty else { return }

    let revisions: [Revision.ID] = try transaction.sql.values(
      """
      SELECT id FROM revisions WHERE alert_id = \(alert.id) AND id + 0 >= \(warning.id)
      AND scope <> \(Revision.Scope.reached) ORDER BY number
      """)
    let span = warning.id...(revisions.last ?? warning.id)
    try addPushes(of: revisions, to: people, in: transaction)
    var served: [Int: Set<Person.ID>] = [:]
    try transaction.alertMessages.each(of: alert.id, in: span) { message in
      if message.outcome == .accepted, message.way != .email {
        telephoned.insert(message.person)
      } else {
        note(message.outcome, for: message.person)
      }
      if message.isReceived { received.insert(message.person) }
      served[message.rung.number, default: []].insert(message.person)
    }
    if alert.isLive(at: transaction.now) {
      try addComingSteps(jobs, of: alert, to: people, except: served, in: transaction)
    }
    received.formUnion(try transaction.receipts.people(of: alert.id, in: span, among: nil))
    reached.formUnion(received)
    everAcknowledged = try transaction.responses.answered(alert.id, among: nil)
    acknowledged =
      warning.number == 1
      ? everAcknowledged : try transaction.responses.answered(alert.id, among: nil, since: warning.startsAt)
  }

  /// Whether all that has gone to a person is a text or a call, of which no report has come back.
  package func isUnconfirmed(_ person: Person.ID) -> Bool {
    telephoned.contains(person) && !reached.contains(person)
  }

  package func status(of person: Person.ID) -> Status {
    if reached.contains(person) || telephoned.contains(person) { return .reached }
    return isListing || pending.contains(person) ? .pending : .unreachable
  }

  private mutating func note(_ outcome: Outcome, for person: Person.ID) {
    if outcome == .accepted { reached.insert(person) }
    if outcome == .pending { pending.insert(person) }
  }

  /// A push counts for the person who has the device now, unless it has changed hands since.
  private mutating func addPushes(of revisions: [Revision.ID], to people: SQL, in transaction: AppTransaction) throws {
    var holders: [Device.ID: (person: Person.ID, after: Revision.ID)] = [:]
    try transaction.sql.each(
      "SELECT id, person_id, private_from FROM devices WHERE person_id IN (\(people)) AND person_id IS NOT NULL"
    ) { row in
      holders[try row["id"]] = try (row["person_id"], row["private_from"])
    }
    var devices = holders.keys.sorted()[...]
    for range in try transaction.deliveries.ranges(of: revisions, batches: Self.batchesAtOnce) {
      let inRange = devices.prefix(while: range.contains)
      devices = devices.dropFirst(inRange.count)
      guard let first = inRange.first, let last = inRange.last else { continue }
      for revision in revisions {
        for record in try transaction.deliveries.all(of: revision, in: first...last) {
          guard let holder = holders[record.device], revision > holder.after else { continue }
          note(record.outcome, for: holder.person)
        }
      }
    }
  }

  /// - Parameter served: Those who have a message already, by the number of its rung.
  private mutating func addComingSteps(
    _ jobs: [LadderJob], of alert: Alert, to people: SQL, except served: [Int: Set<Person.ID>],
    in transaction: AppTransaction
  ) throws {
    var addressable: [ContactWay: Set<Person.ID>] = [:]
    for job in jobs {
      guard case .step(let rung) = job.task, let way = alert.step(at: rung)?.way else { continue }
      if addressable[way] == nil {
        let hasAddress = transaction.addressBook.hasAddress(for: way)
        let found: [Person.ID] = try transaction.sql.values(
          "SELECT id FROM people p WHERE id IN (\(people)) AND \(hasAddress)")
        addressable[way] = Set(found)
      }
      var coming = addressable[way] ?? []
      if let person = job.onlyPerson { coming = coming.contains(person) ? [person] : [] }
      pending.formUnion(coming.subtracting(served[rung.number] ?? []))
    }
  }
}
