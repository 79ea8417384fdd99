import TocsinModel
import TocsinStore
import TocsinSupport

/// Someone with at least one caretaker.
struct Patient: Sendable {
  let person: Person
  var state: PatientState

  var id: Person.ID { person.id }

  /// A notification does not wake a sleeping caretaker, and a call does. It has only the steps that the server can take.
  static func usualReach(at installation: Installation) -> [LadderStep] {
    let steps = [
      LadderStep(by: .sms, after: 60, unless: .acknowledged), LadderStep(by: .voice, after: 180, unless: .acknowledged),
    ]
    return steps.filter { installation.offers($0.way) }
  }

  /// The steps that follow the push of an urgent alert about the patient.
  func reach(at installation: Installation) -> [LadderStep] {
    state.reach ?? Self.usualReach(at: installation)
  }
}

/// What is remembered of a patient between their fixes.
struct PatientState: Sendable {
  var zones = SafeZoneState()
  var thresholds = Thresholds()
  /// The ladder that a caretaker has chosen for the urgent alerts. Nil leaves it to `usualReach`.
  var reach: [LadderStep]?
  /// The time of the last fix that was sharp enough to say where the patient is.
  var lastGoodFix: Instant?
  var isSilent = false
  var isBatteryLow = false
  var isHomebound = false
  /// The time of the first fix at home since the patient was last elsewhere.
  var homeSince: Instant?
  /// Nil until a device whose tie waits to be confirmed has sent a fix.
  var unconfirmed: UnconfirmedState?
}

/// What the devices of a former caretaker say. It is kept apart, so that it can never outweigh a confirmed device.
struct UnconfirmedState: Codable, Sendable {
  var zones: SafeZoneState
  var isBatteryLow: Bool
  /// What they last said while they put the patient outside. Their own later word does not take it back.
  var absence: SafeZoneState?
}

extension PatientState: Codable {
  private enum CodingKeys: String, CodingKey {
    case zones = "watch"
    case thresholds, reach
    case lastGoodFix = "lastGood"
    case isSilent = "silent"
    case isBatteryLow = "batteryLow"
    case isHomebound = "homebound"
    case homeSince
    case unconfirmed
  }

  /// A new patient is stored as `{}`. A member that cannot be read starts afresh, since it must not stop an SOS.
  init(from decoder: any Decoder) throws {
    guard let members = try? decoder.container(keyedBy: CodingKeys.self) else { return }
    zones = members.readable(.zones) ?? SafeZoneState()
    thresholds = members.readable(.thresholds) ?? Thresholds()
    reach = members.readable(.reach)
    lastGoodFix = members.readable(.lastGoodFix)
    isSilent = members.readable(.isSilent) ?? false
    isBatteryLow = members.readable(.isBatteryLow) ?? false
    isHomebound = members.readable(.isHomebound) ?? false
    homeSince = members.readable(.homeSince)
    unconfirmed = members.readable(.unconfirmed)
  }

  /// What an unconfirmed device says, if it has put the patient outside every zone since a confirmed one spoke.
  var unconfirmedAbsence: SafeZoneState? {
    guard let said = unconfirmed?.absence, let fix = said.newest else { return nil }
    return fix.time > zones.newest?.time ?? .epoch ? said : nil
  }
}

extension KeyedDecodingContainer {
  /// Nil for a member that is missing, null or of another shape.
  func readable<Value: Decodable>(_ key: Key) -> Value? {
    try? decode(Value.self, forKey: key)
  }
}
