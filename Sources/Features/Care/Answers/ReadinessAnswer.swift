import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// Whether an exit would be noticed, and who would hear of it.
struct ReadinessAnswer: Encodable, Sendable {
  struct TrackerAnswer: Encodable {
    enum State: String, Encodable {
      case inside, outside, uncertain, silent, unknown
      /// It has not reported, or has been set aside.
      case unheard
    }

    let device: Device.ID
    let platform: Platform
    let confirmed: Bool
    let state: State
    @Nullable var lastHeardAt: Instant?
    @Nullable var fix: Fix?
    @Nullable var battery: Double?
    @Nullable var clock: TrackerClock.Fault?
    let batteryLow: Bool
    let oldPosition: Bool

    init(_ device: Device, _ tracker: Tracker?, by thresholds: Thresholds, at now: Instant) {
      batteryLow = tracker?.isBatteryLow ?? false
      oldPosition = tracker?.hasOldPosition(at: now, by: thresholds) ?? false
      self.device = device.id
      platform = device.platform
      confirmed = device.person != nil
      state = tracker.map(Self.state) ?? .unheard
      lastHeardAt = tracker?.lastHeard
      fix = tracker?.zones.newest
      battery = tracker?.battery
      clock = tracker?.clock.knownFault
    }

    private static func state(of tracker: Tracker) -> State {
      if tracker.isSilent { return .silent }
      if tracker.isAway { return .outside }
      if tracker.isUncertain { return .uncertain }
      return tracker.zones.isInsideAnyZone ? .inside : .unknown
    }
  }

  /// Someone who can see the patient.
  struct MemberAnswer: Encodable {
    /// Whether an alarm would go to them now.
    let onCall: Bool
    let viewOnly: Bool
    /// The ways by which they can be reached.
    let ways: [String]
  }

  let zones: [String]
  let trackers: [TrackerAnswer]
  let caretakers: [Merged]
  let teams: [Team]
  /// Whether there are words for a search.
  let described: Bool

  init(_ patient: Patient, in transaction: AppTransaction) throws {
    zones = try transaction.safeZones.all(of: patient.id).map(\.name)
    let devices = try transaction.devices.all(of: patient.id) + transaction.devices.unconfirmed(of: patient.id)
    trackers = devices.compactMap { device in
      let own = patient.state.trackers.filter {
        $0.device == device.id || ($0.kind == .inherited && devices.count == 1)
      }
      let tracker = own.max { $0.lastHeard < $1.lastHeard }
      guard tracker != nil || device.platform == .tracker else { return nil }
      return TrackerAnswer(device, tracker, by: patient.state.thresholds, at: transaction.now)
    }
    teams = try transaction.teams.all(ofResident: patient.id)
    caretakers = try Self.caretakers(of: patient, in: teams, transaction)
    described = try transaction.descriptions.get(of: patient.id).text != nil
  }

  private static func caretakers(of patient: Patient, in teams: [Team], _ transaction: AppTransaction) throws
    -> [Merged]
  {
    let acting = try transaction.careCircle.caretakers(of: patient.id)
    let members = try teams.flatMap { try transaction.teams.members(of: $0.id) }.map(\.person)
    let onCall = try transaction.careCircle.onCall(for: patient)
    let pushed = try transaction.reachability.byPush(among: acting)
    let mailed = try transaction.reachability.byEmail(among: acting)
    let ladderWays = Set(patient.reach(at: transaction.installation).map(\.way))
    return try transaction.people.all(Set(acting + members)).map { person in
      let isViewOnly = !acting.contains(person.id)
      var ways = pushed.contains(person.id) ? ["push"] : []
      if mailed.contains(person.id) { ways.append(ContactWay.email.rawValue) }
      for way in [ContactWay.sms, .voice] where ladderWays.contains(way) && !isViewOnly {
        if try transaction.addressBook.obstacle(to: person, by: way) == nil { ways.append(way.rawValue) }
      }
      return Merged(
        CaretakerAnswer(person), MemberAnswer(onCall: onCall.contains(person.id), viewOnly: isViewOnly, ways: ways))
    }
  }
}
