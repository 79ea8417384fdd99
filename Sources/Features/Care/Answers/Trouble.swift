/// The worst thing that holds for a patient, from the most pressing to the least. The names are those of the API.
enum Trouble: String, CaseIterable, Encodable {
  case sos, fall, missing
  case strap = "strap_removed"
  case uncertain, silent
  /// A doubtful fix outside is waiting for its alarm.
  case checking
  /// A tracker is heard, and has long given no position that shows where the patient is.
  case oldPosition = "old_position"
  /// No caretaker can be reached.
  case unreachable
  case unconfirmed = "unconfirmed_device"
  case battery = "battery_low"
  /// There is no zone, or no tracker has said where the patient is.
  case unready = "not_ready"

  var rank: Int { Self.allCases.firstIndex(of: self) ?? 0 }

  init(ofIncident kind: CareAlertKind) {
    switch kind {
    case .sos: self = .sos
    case .fall: self = .fall
    case .strap: self = .strap
    default: self = .missing
    }
  }
}
