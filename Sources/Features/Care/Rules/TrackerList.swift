import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var trackerList: TrackerList { TrackerList(transaction: self) }
}

/// How a patient's trackers come and go.
struct TrackerList: TransactionScoped {
  let transaction: AppTransaction

  /// The place of a reporter among a patient's trackers. One that reports for the first time is added.
  func index(of reporter: Reporter, in patient: inout Patient) throws -> Int {
    let trackers = patient.state.trackers
    let known = trackers.firstIndex { tracker in
      tracker.device == reporter.device && tracker.isConfirmed == reporter.isConfirmed && tracker.kind != .inherited
    }
    if let known { return known }
    let kind = try reporter.isConfirmed ? kind(of: reporter.device) : .unconfirmed
    if reporter.isConfirmed, let device = reporter.device, let index = try inheritance(for: device, of: patient) {
      patient.state.trackers[index].device = device
      patient.state.trackers[index].kind = kind
      return index
    }
    // A device whose tie has been suspended goes on from where it was.
    var tracker = Tracker(reporter.device, kind: kind, heardAt: now)
    if let earlier = trackers.first(where: { $0.device == reporter.device && $0.device != nil }) {
      tracker.zones = earlier.zones
      tracker.clock = earlier.clock
      tracker.isBatteryLow = earlier.isBatteryLow
    }
    patient.state.trackers.append(tracker)
    return trackers.count
  }

  /// Lets go of the absences that only a weaker witness has told of, once a confirmed tracker has had a later word.
  func dropOutdated(by witness: Tracker, hasReturned: Bool, in patient: inout Patient) {
    guard let time = witness.zones.lastGoodFix else { return }
    patient.state.changeTrackers { tracker in
      if let told = tracker.unrefutedAbsence, told < time, tracker.zones.absence == nil {
        tracker.unrefutedAbsence = nil
      }
      // A steady tracker that has lain at home all along says nothing against a call for help from the street.
      let isOverruled = hasReturned || witness.kind == .occasional
      if tracker.kind == .occasional, isOverruled, tracker.zones.lastGoodFix ?? .epoch < time {
        tracker.zones.forgetAbsence()
      }
    }
  }

  /// Once a device is confirmed, what it has said is the patient's, so that their return ends its alarm.
  func confirm(_ device: Device.ID, of person: Person.ID) throws {
    guard var patient = try transaction.patients.lock(person),
      var tracker = patient.state.trackers.first(where: { $0.device == device && !$0.isConfirmed })
    else { return }
    let wasAway = patient.state.trackers.contains { $0.device == device && $0.isAway }
    if wasAway, var incident = try transaction.incidents.open(.zoneExit, of: person) {
      // It may have come home while that could not count. Its next fix there then ends the incident.
      incident.state.isUnproven = tracker.zones.absence == nil ? true : nil
      try transaction.incidents.save(incident)
    }
    tracker.kind = try kind(of: device)
    tracker.unrefutedAbsence = nil
    patient.state.trackers.removeAll { $0.device == device }
    patient.state.trackers.append(tracker)
    try transaction.watch.review(&patient)
  }

  /// The caretakers hear of it, since the patient is no longer watched through that device.
  func remove(_ event: DeviceLeftPerson) throws {
    guard var patient = try transaction.patients.lock(event.person) else { return }
    let hasReported = patient.state.trackers.contains { $0.device == event.device && $0.kind != .occasional }
    try forget(event.device, of: &patient)
    guard event.isTracker || hasReported else { return }
    try transaction.careAlerting.tell(CareNews(.setUpChanged, .high, phrase: "tracker_removed"), about: patient)
  }

  /// Its silence no longer counts, until it reports again. An incident that it has raised stays open.
  func forget(_ device: Device.ID, of patient: inout Patient) throws {
    let wasSilent = patient.state.isSilent
    if let index = try inheritance(for: device, of: patient) { patient.state.trackers[index].device = device }
    if patient.state.trackers.confirmed.contains(where: { $0.device == device && $0.isAway }),
      var incident = try transaction.incidents.open(.zoneExit, of: patient.id)
    {
      incident.state.lostTracker = device
      try transaction.incidents.save(incident)
    }
    patient.state.trackers.removeAll { $0.device == device }
    if wasSilent, !patient.state.isSilent { try transaction.careAlerting.close(.silence, about: patient.id) }
    if !patient.state.trackers.contains(where: \.isUncertain) {
      try transaction.careAlerting.close(.uncertain, about: patient.id)
    }
    try transaction.watch.review(&patient)
  }

  /// A browser cannot report while it is closed.
  private func kind(of device: Device.ID?) throws -> Tracker.Kind {
    guard let platform = try device.flatMap(transaction.devices.find)?.platform else { return .occasional }
    return platform == .webpush ? .occasional : .steady
  }

  /// The place of what release 0.1 knew, unless its newest fix came from another of the patient's devices.
  private func inheritance(for device: Device.ID, of patient: Patient) throws -> Int? {
    guard let index = patient.state.trackers.firstIndex(where: { $0.kind == .inherited }) else { return nil }
    let position = patient.state.trackers[index].zones.newest?.position
    let others = try transaction.devices.all(of: patient.id).filter { $0.id != device }
    let isAnothers = try others.contains { try transaction.positions.latest(among: [$0.id], after: .epoch) == position }
    return isAnothers ? nil : index
  }
}
