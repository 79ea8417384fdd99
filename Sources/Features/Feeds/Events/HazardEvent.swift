import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

/// All the messages that share a name, and the alerts that they raised.
struct HazardEvent: Sendable, PubliclyIdentified {
  typealias ID = RowID<HazardEvent>
  static let publicIDKind = PublicIDKind(5, noun: "event")

  /// The names are stored.
  enum Status: String, Encodable, SQLCodable {
    case alerted, unplaced, ignored, ended
  }

  let id: ID
  let status: Status
  let expiresAt: Instant
  /// Further members of the API's answer. They are stored as they are shown.
  let summary: JSON

  /// Why the event has its status.
  var reason: String? { summary["reason"]?.string }
}

/// An alert that an event has raised.
final class RaisedAlert {
  let alert: Alert
  /// The `label` of the `DesiredAlert` that it last followed.
  let label: String
  let instructions: Set<String>
  /// Whether the event has moved on from it. It still gets the all-clear.
  let isRetired: Bool

  init(alert: Alert, label: String, instructions: Set<String>, isRetired: Bool) {
    self.alert = alert
    self.label = label
    self.instructions = instructions
    self.isRetired = isRetired
  }
}
