import TocsinDatabase

/// The `kind` of what caretakers are told. The names are stored.
enum CareAlertKind: String, SQLBindable {
  case zoneExit = "zone_exit"
  case zoneEnter = "zone_enter"
  case silence
  case battery = "battery_low"
  case homebound
  case disaster = "in_disaster_area"
  case sos
  case acknowledged
  case linkChanged = "care_link"

  /// The kinds that stay open until their cause has passed.
  static let lasting: [CareAlertKind] = [.zoneExit, .sos, .silence]
}
