import TocsinDatabase
import TocsinModel

/// The `kind` of what caretakers are told. The names are stored.
enum CareAlertKind: String, Encodable, SQLBindable, SQLDecodable {
  case zoneExit = "zone_exit"
  case zoneEnter = "zone_enter"
  case stillOutside = "still_outside"
  case notArrived = "not_arrived"
  case uncertain
  case silence
  case battery = "battery_low"
  case clock = "wrong_clock"
  case homebound
  case disaster = "in_disaster_area"
  case sos
  case fall
  case strap = "strap_removed"
  case acknowledged
  case handedBack = "handed_back"
  case outing
  case search
  case setUpChanged = "care_setup"
  case linkChanged = "care_link"

  /// The kinds whose alarms repeat, and open an incident.
  static let incidents: [CareAlertKind] = [.sos, .fall, .zoneExit, .strap]
  /// The kinds that stay open until their cause has passed.
  static let lasting = incidents + [.silence, .uncertain]
  /// The kinds that tell of what caretakers did.
  static let caretakersDoings: [CareAlertKind] = [
    .acknowledged, .handedBack, .outing, .search, .setUpChanged, .linkChanged,
  ]

  /// The priority at which an incident's alarm starts.
  var alarmPriority: Priority { self == .sos || self == .fall ? .emergency : .urgent }
}
