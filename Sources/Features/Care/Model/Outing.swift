import TocsinModel
import TocsinStore
import TocsinSupport

/// A time in which a caretaker answers for the patient, so that being outside raises no alarm.
struct Outing: Codable, Sendable {
  /// The names are stored, and are those of the API.
  enum Reason: String, Codable {
    case planned
    /// The way home after the patient was found. It ends on arrival.
    case found
    /// The rest after a false alarm, in which a tracker can come to its senses.
    case falseAlarm = "false_alarm"
  }

  let reason: Reason
  let caretaker: Person.ID
  let since: Instant
  var until: Instant
  var note: String?

  /// A fix can be dated up to a minute before the tap that it follows.
  func covers(_ time: Instant) -> Bool { since - Seconds.minute <= time && time < until }
}
