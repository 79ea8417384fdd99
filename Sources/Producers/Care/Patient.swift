import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// When caretakers are told. Each can be changed for each patient.
struct Thresholds: Sendable, JSONRepresentable {
  private static let table: [(name: String, usual: Double, range: ClosedRange<Double>)] = [
    ("silence_minutes", 75, 5...10_000), ("silence_inside_minutes", 720, 5...10_000), ("battery_percent", 15, 0...80),
    ("home_days", 3, 1...365), ("repeat_minutes", 3, 1...60), ("escalate_after", 3, 1...20),
  ]

  fileprivate var chosen: JSON = [:]

  subscript(name: String) -> Double {
    guard let setting = Self.table.first(where: { $0.name == name }) else { return 0 }
    return chosen[name]?.double?.clamped(to: setting.range) ?? setting.usual
  }

  mutating func change(by fields: Field) throws(Problem) {
    try fields.only(Self.table.map(\.name))
    for (name, _, range) in Self.table where fields.json[name] != nil {
      chosen[name] = try fields[name]?.double(range).json
    }
  }

  var json: JSON {
    .object(Self.table.map { JSON.Member($0.name, Int(exactly: self[$0.name])?.json ?? self[$0.name].json) })
  }
}

/// Someone with at least one caretaker, and what is remembered between their fixes.
struct Patient: Sendable {
  let person: Person
  var watch = Watch()
  var thresholds = Thresholds()
  var lastGood: Instant?
  var isSilent = false, isBatteryLow = false, isHomebound = false
  /// The first of the fixes at home since the person was last elsewhere.
  var homeSince: Instant?

  var id: Int64 { person.id }
}

extension Books {
  /// Nil for someone whom nobody looks after. With `locking`, no other node judges them until the transaction ends.
  func patient(_ id: Int64, locking: Bool = true) throws -> Patient? {
    let lock: SQL = locking ? "{for update}" : ""
    guard let state = try db.first("SELECT state FROM patients WHERE person_id = \(id) \(lock)", { try $0.json(0) })
    else { return nil }
    func time(_ name: String) -> Instant? { state[name]?.int.map { Instant(stored: $0) } }
    func flag(_ name: String) -> Bool { state[name]?.bool ?? false }
    return Patient(
      person: try person(id), watch: Watch(stored: state["watch"]),
      thresholds: Thresholds(chosen: state["thresholds"] ?? [:]),
      lastGood: time("last_good"), isSilent: flag("silent"), isBatteryLow: flag("battery_low"),
      isHomebound: flag("homebound"),
      homeSince: time("home_since"))
  }

  func save(_ patient: Patient) throws {
    let state: JSON = [
      "watch": patient.watch.stored, "thresholds": patient.thresholds.chosen,
      "last_good": patient.lastGood?.milliseconds,
      "silent": patient.isSilent, "battery_low": patient.isBatteryLow, "homebound": patient.isHomebound,
      "home_since": patient.homeSince?.milliseconds,
    ]
    let position = patient.watch.newest?.position
    try db.run(
      "UPDATE patients SET state = \(state.description), lat = \(position?.lat), lon = \(position?.lon) WHERE person_id = \(patient.id)"
    )
  }

  /// After the clock was set back, a remembered fix from the future would make every new one look late.
  func bringPatientsToThePresent() throws {
    for id in try db.numbers("SELECT person_id FROM patients ORDER BY person_id") {
      guard var patient = try patient(id), patient.watch.clampTimes(to: now) else { continue }
      patient.lastGood = patient.lastGood.map { min($0, now) }
      try save(patient)
    }
  }

  /// What a caretaker sees first.
  func status(of patient: Patient) throws -> JSON {
    let (watch, zones) = (patient.watch, try safeZones(of: patient.id))
    let state =
      patient.isSilent
      ? "silent" : watch.isAway ? "outside" : watch.isInside.values.contains(true) ? "inside" : "unknown"
    return [
      "state": state, "inside": zones.filter { watch.isInside[$0.id] == true }.map(\.name), "fix": watch.newest,
      "last_good_fix_at": patient.lastGood, "thresholds": patient.thresholds,
      "open_alerts": try openAlerts(about: patient.id).filter { $0.isLive(at: now) }.map { ids.text(.alert, $0.id) },
    ]
  }
}
