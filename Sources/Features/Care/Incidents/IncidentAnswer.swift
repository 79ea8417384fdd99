import TocsinFeatureKit
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// A caretaker, as the other caretakers see them.
struct CaretakerAnswer: Encodable, Sendable {
  let id: Person.ID
  let name: String
  @Nullable var phone: String?

  init(_ person: Person) {
    id = person.id
    name = person.name
    phone = person.phone
  }
}

struct IncidentAnswer: Encodable, Sendable {
  let id: Incident.ID
  let kind: CareAlertKind
  let openedAt: Instant
  @Nullable var closedAt: Instant?
  @Nullable var outcome: Incident.Outcome?
  let onIt: [CaretakerAnswer]
  /// Whether someone has taken up its newest alarm.
  let answered: Bool
  /// The words of its newest alarm, while it is open.
  @Nullable var alarm: Notice?

  init(_ incident: Incident, in transaction: AppTransaction, language: String?) throws {
    let newest = incident.closedAt == nil ? try transaction.alarms.current(of: incident) : nil
    let responders = try transaction.people.all(incident.state.responders ?? [])
    id = incident.id
    kind = incident.kind
    openedAt = incident.openedAt
    onIt = responders.map(CaretakerAnswer.init)
    answered = newest.map { $0.acknowledged > 0 } ?? !responders.isEmpty
    closedAt = incident.closedAt
    outcome = incident.outcome
    alarm = newest.map { Notice($0, in: language, at: transaction.now) }
  }
}

/// What happened in an incident, and where its tracker has been.
struct IncidentRecord: Encodable, Sendable {
  struct Entry: Encodable {
    let time: Instant
    let event: IncidentEntry.Event
    @Nullable var by: String?
    @Nullable var note: String?
    @Nullable var fix: Fix?
  }

  /// Seconds before an incident from which its trail is shown.
  private static let leadUp = 15 * Seconds.minute
  private static let trailLimit = 2000

  let log: [Entry]
  /// Oldest first.
  let trail: [Fix]

  init(_ incident: Incident, in transaction: AppTransaction) throws {
    let entries = try transaction.incidents.entries(of: incident.id)
    let people = try transaction.people.all(Set(entries.compactMap(\.person)))
    log = entries.map { entry in
      let name = people.first { $0.id == entry.person }?.name
      return Entry(time: entry.at, event: entry.event, by: name, note: entry.note, fix: entry.fix)
    }
    let start = (incident.state.trailFrom ?? incident.openedAt) - Self.leadUp
    let history = try transaction.history.entries(
      of: incident.patient, from: start, before: (incident.closedAt ?? transaction.now) + 1, limit: Self.trailLimit,
      device: incident.state.tracker)
    trail = history.reversed().map(\.fix)
  }
}
