import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// An exit, an SOS, a fall or a removed strap, from its first alarm until the patient is found. A patient has at most
/// one open incident of each kind.
struct Incident: Sendable, PubliclyIdentified {
  typealias ID = RowID<Incident>
  static let publicIDKind = PublicIDKind(24, noun: "incident")

  /// The names are stored, and are those of the API.
  enum Outcome: String, Encodable, SQLBindable, SQLDecodable {
    /// A tracker has shown the patient back in a safe zone.
    case returned
    case found
    case falseAlarm = "false_alarm"
  }

  var id = ID.lowest
  let patient: Person.ID
  let kind: CareAlertKind
  let openedAt: Instant
  var closedAt: Instant?
  var outcome: Outcome?
  var state = IncidentState()
}

/// What is remembered of an incident between its events. Each member may be missing from the store.
struct IncidentState: Codable, Sendable {
  /// The caretakers who are on it, in the order in which they took it up.
  var responders: [Person.ID]?
  /// The tracker that has raised it, and the time from which its trail is shown.
  var tracker: Device.ID?
  var trailFrom: Instant?
  /// Where the caretakers were last told that the patient is.
  var lastTold: Fix?
  var lastAlarmAt: Instant?
  /// The first of the alarms in a row that nobody has taken up.
  var soundingSince: Instant?
  /// A tracker that was removed or set aside while it was away. No other tracker's return speaks for it.
  var lostTracker: Device.ID?
  /// The time of the last good fix before the tracker fell silent.
  var silentSince: Instant?
  /// Set if no steady tracker has put the patient outside, so that none needs to come back for it to end.
  var isUnproven: Bool?
}

/// One line of an incident's log.
struct IncidentEntry: Sendable {
  /// The names are stored, and are those of the API.
  enum Event: String, Encodable, SQLBindable, SQLDecodable {
    case alarm, escalated, moved, silent, note, returned, found
    case onIt = "on_it"
    case handedBack = "handed_back"
    case searchStarted = "search_started"
    case searchEnded = "search_ended"
    case falseAlarm = "false_alarm"
  }

  let event: Event
  let at: Instant
  let person: Person.ID?
  let note: String?
  let fix: Fix?
}
