import TocsinFeatureKit
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What a caretaker sees first.
struct PatientAnswer: Encodable, Sendable {
  enum State: String, Encodable {
    case silent, outside, uncertain, inside, unknown
  }

  /// The journey that the patient is on.
  struct TripAnswer: Encodable {
    let name: String
    let until: Instant
  }

  let person: Person.ID
  let name: String
  /// Whether the caller may do more than look.
  let mayAct: Bool
  let state: State
  @Nullable var trouble: Trouble?
  /// The names of the zones that the patient is in.
  let inside: [String]
  @Nullable var fix: Fix?
  @Nullable var lastGoodFixAt: Instant?
  /// When a doubtful fix outside will raise its alarm, unless another takes it back.
  @Nullable var checkingUntil: Instant?
  /// How many of the patient's devices wait to be confirmed, and the newest fix that one of them has sent.
  let unconfirmedDevices: Int
  @Nullable var unconfirmedFix: Fix?
  /// Whether only such a device says that the patient is outside.
  let absenceUnconfirmed: Bool
  @Nullable var outing: OutingAnswer?
  @Nullable var journey: TripAnswer?
  let incidents: [IncidentAnswer]
  /// The alerts of silence and uncertainty that went to the caller, and that nobody has acknowledged.
  let notices: [Notice]
  let thresholds: [String: Double]
  @Nullable var reach: [LadderStep]?
  let usualReach: [LadderStep]
  /// The ways of the patient's ladder whose daily limit is used up.
  let overLimit: [String]
  let openAlerts: [Alert.ID]

  init(_ patient: Patient, for request: RequestContext, in transaction: AppTransaction) throws {
    let now = transaction.now
    let caller = try request.signIn().person.id
    let routine = try Routine(of: patient, in: transaction)
    let trackers = patient.state.trackers
    let open = try transaction.incidents.open(of: patient.id)
    let unconfirmed = trackers.filter { !$0.isConfirmed }
    person = patient.id
    name = patient.person.name
    mayAct = try transaction.careCircle.right(of: caller, over: patient.id) ?? .view > .view
    state = Self.summary(of: patient.state, open: open)
    let insideTrackers = state == .inside || state == .silent ? trackers.watched : []
    inside = routine.zones.filter { zone in insideTrackers.contains { $0.zones.isInside[zone.id] == true } }.map(\.name)
    unconfirmedDevices = try transaction.devices.unconfirmed(of: patient.id).count
    absenceUnconfirmed = unconfirmed.contains(where: \.isAway) && !trackers.confirmed.contains(where: \.isAway)
    incidents = try open.map { try IncidentAnswer($0, in: transaction, language: request.readersLanguage) }
    thresholds = patient.state.thresholds.all
    usualReach = Patient.usualReach(at: transaction.installation)
    let ways = Set(patient.reach(at: transaction.installation).map(\.way))
    let usedUp = try ways.filter { try OutletMeter(of: $0.outlet, in: transaction)?.room(for: .whole) == 0 }
    overLimit = usedUp.map(\.rawValue).sorted()
    let lasting = try transaction.careAlerts.open(CareAlertKind.lasting, about: patient.id).filter {
      $0.isLive(at: now)
    }
    openAlerts = lasting.map(\.id)
    notices = try lasting.filter { alert in
      try alert.acknowledged == 0 && transaction.careAlerts.incident(of: alert.id) == nil
        && transaction.inbox.addressees(of: alert.id).contains(caller)
    }.map { Notice($0, in: request.readersLanguage, at: now) }

    fix = patient.state.fix
    lastGoodFixAt = trackers.confirmed.compactMap(\.zones.lastGoodFix).max()
    checkingUntil = trackers.compactMap(\.zones.wait?.endsAt).min()
    unconfirmedFix = unconfirmed.leading?.zones.newest
    outing = try OutingAnswer(patient.state.outing, in: transaction)
    let trip = trackers.confirmed.leading.flatMap { routine.trip(of: $0, at: now) }
    journey = trip.map { TripAnswer(name: $0.journey.name, until: $0.span.upperBound) }
    reach = patient.state.reach
    trouble = try troubles(of: patient, open: open, by: routine, in: transaction).min { $0.rank < $1.rank }
  }

  /// Worse trouble comes first, and among equals what nobody has answered.
  func comes(before other: PatientAnswer) -> Bool {
    func order(of answer: PatientAnswer) -> (Int, Int, String) {
      let isUnanswered = answer.incidents.contains { !$0.answered }
      return (isUnanswered ? 0 : 1, answer.trouble?.rank ?? .max, answer.name.lowercased())
    }
    return order(of: self) < order(of: other)
  }

  /// It is `inside` only if no tracker that counts says otherwise or has fallen silent.
  private static func summary(of state: PatientState, open: [Incident]) -> State {
    let away = state.trackers.filter(\.isAway)
    guard away.isEmpty else { return away.allSatisfy(\.isSilent) ? .silent : .outside }
    let watched = state.trackers.watched
    if watched.contains(where: { $0.isUncertain && !$0.isSilent }) { return .uncertain }
    if state.isSilent { return .silent }
    // The tracker that was away has been removed, and the patient is not found.
    if open.contains(where: { $0.kind == .zoneExit && $0.state.isUnproven == nil }) { return .outside }
    if watched.contains(where: \.zones.isOverruled) { return .unknown }
    return watched.contains(where: \.zones.isInsideAnyZone) ? .inside : .unknown
  }

  private func troubles(of patient: Patient, open: [Incident], by routine: Routine, in transaction: AppTransaction)
    throws -> [Trouble]
  {
    let watched = patient.state.trackers.watched
    let isOut = outing != nil || journey != nil
    let caretakers = try transaction.careCircle.caretakers(of: patient.id)
    let reachable = try transaction.reachability.byAnyMeans(
      among: caretakers, orBy: patient.reach(at: transaction.installation))
    let conditions: [Trouble: Bool] = [
      .missing: patient.state.trackers.contains { $0.zones.absence?.isTold == true },
      .uncertain: state == .uncertain,
      .silent: patient.state.isSilent,
      .checking: checkingUntil != nil && !isOut,
      .oldPosition: watched.contains { $0.hasOldPosition(at: transaction.now, by: patient.state.thresholds) },
      .unreachable: reachable.isEmpty,
      .unconfirmed: unconfirmedDevices > 0,
      .battery: watched.contains(where: \.isBatteryLow),
      .unready: routine.zones.isEmpty || !watched.contains { $0.zones.lastGoodFix != nil },
    ]
    return open.map { Trouble(ofIncident: $0.kind) } + conditions.filter(\.value).keys
  }
}
