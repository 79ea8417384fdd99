import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What a caretaker sees first.
struct PatientAnswer: Encodable, Sendable {
  enum State: String, Encodable {
    case silent, outside, inside, unknown
  }

  let state: State
  /// The names of the zones that the patient is in.
  let inside: [String]
  @Nullable var fix: Fix?
  @Nullable var lastGoodFixAt: Instant?
  let thresholds: [String: Double]
  let openAlerts: [Alert.ID]

  init(_ patient: Patient, in transaction: AppTransaction) throws {
    let zones = patient.state.zones
    let open = try transaction.careAlerts.open(CareAlertKind.lasting, about: patient.id)
    state = Self.summary(of: patient.state)
    inside = try transaction.safeZones.all(of: patient.id).filter { zones.isInside[$0.id] == true }.map(\.name)
    thresholds = patient.state.thresholds.all
    openAlerts = open.filter { $0.isLive(at: transaction.now) }.map(\.id)
    fix = zones.newest
    lastGoodFixAt = patient.state.lastGoodFix
  }

  private static func summary(of state: PatientState) -> State {
    if state.isSilent { return .silent }
    if state.zones.isAway { return .outside }
    return state.zones.isInsideAnyZone ? .inside : .unknown
  }
}
