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
  /// How many of the patient's devices wait to be confirmed, and the newest fix that one of them has sent.
  let unconfirmedDevices: Int
  @Nullable var unconfirmedFix: Fix?
  let thresholds: [String: Double]
  @Nullable var reach: [LadderStep]?
  let usualReach: [LadderStep]
  /// The ways of the patient's ladder whose daily limit is used up.
  let overLimit: [String]
  let openAlerts: [Alert.ID]

  init(_ patient: Patient, in transaction: AppTransaction) throws {
    let zones = patient.state.zones
    let open = try transaction.careAlerts.open(CareAlertKind.lasting, about: patient.id)
    let unconfirmed = try transaction.devices.unconfirmed(of: patient.id).count
    let isToldToBeAway = unconfirmed > 0 && patient.state.unconfirmedAbsence != nil
    unconfirmedDevices = unconfirmed
    state = isToldToBeAway ? .outside : Self.summary(of: patient.state)
    let safeZones = isToldToBeAway ? [] : try transaction.safeZones.all(of: patient.id)
    inside = safeZones.filter { zones.isInside[$0.id] == true }.map(\.name)
    thresholds = patient.state.thresholds.all
    usualReach = Patient.usualReach(at: transaction.installation)
    let ways = Set(patient.reach(at: transaction.installation).map(\.way))
    let usedUp = try ways.filter { try OutletMeter(of: $0.outlet, in: transaction)?.room(for: .whole) == 0 }
    overLimit = usedUp.map(\.rawValue).sorted()
    openAlerts = open.filter { $0.isLive(at: transaction.now) }.map(\.id)
    fix = zones.newest
    reach = patient.state.reach
    unconfirmedFix = unconfirmed > 0 ? patient.state.unconfirmed?.zones.newest : nil
    lastGoodFixAt = patient.state.lastGoodFix
  }

  private static func summary(of state: PatientState) -> State {
    if state.isSilent { return .silent }
    if state.zones.isAway { return .outside }
    return state.zones.isInsideAnyZone ? .inside : .unknown
  }
}
