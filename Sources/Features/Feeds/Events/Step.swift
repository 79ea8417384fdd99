import TocsinModel
import TocsinSupport

/// One thing to do, so that an event's alerts say what its messages do.
struct Step {
  enum Action: String, Encodable {
    case send, update, cancel, hold, ignore, unplaced
  }

  /// Missing zones that a reason names.
  private static let zonesInReason = 20

  var action: Action
  var reason: String
  /// Nil for a cancel.
  var desired: DesiredAlert?
  var existing: RaisedAlert?
  /// Whether those who have the alert hear of it again.
  var notifies = false
  /// The new alert, once the step has published one.
  var published: Alert.ID?

  var alertID: Alert.ID? { published ?? existing?.alert.id }

  /// Pairs each desired alert with the raised one of the same label, and the rest in order.
  static func all(for desired: [DesiredAlert], raised: [RaisedAlert], end: Bulletin?, at now: Instant) -> [Step] {
    guard !desired.isEmpty else { return ending(raised, by: end, at: now) }
    var free = raised.filter { !$0.isRetired }
    var matches: [RaisedAlert?] = []
    for wanted in desired {
      let index = free.firstIndex { $0.label == wanted.label }
      matches.append(index.map { free.remove(at: $0) })
    }
    for index in matches.indices where matches[index] == nil && !free.isEmpty {
      matches[index] = free.removeFirst()
    }
    let surplus = free.map { Step(action: .cancel, reason: "Another alert of the event covers it.", existing: $0) }
    return zip(desired, matches).map(step) + surplus
  }

  /// A new alert that waits for a person.
  static func holding(_ desired: DesiredAlert, after existing: RaisedAlert?) -> Step {
    Step(action: .hold, reason: "It waits for approval." + zoneNote(of: desired), desired: desired, existing: existing)
  }

  /// A new alert that waits for a person, but not for long.
  static func doubting(_ desired: DesiredAlert, after existing: RaisedAlert?) -> Step {
    let reason = "It may be a test. It waits two minutes for an approver, and not at all if none can be reached."
    return Step(action: .hold, reason: reason + zoneNote(of: desired), desired: desired, existing: existing)
  }

  /// Only a message which says that the hazard is over earns an all-clear.
  private static func ending(_ raised: [RaisedAlert], by end: Bulletin?, at now: Instant) -> [Step] {
    let unended = raised.filter {
      now < $0.alert.revision.expiresAt && $0.alert.revision.content.kind != Content.allClearKind
    }
    if let end, !end.isReplacement {
      return unended.map { Step(action: .cancel, reason: "It is over.", existing: $0, notifies: true) }
    }
    let reason = end == nil ? "It has expired." : "Another warning has replaced it."
    return unended.filter { !$0.isRetired }.map { Step(action: .cancel, reason: reason, existing: $0) }
  }

  private static func step(toward desired: DesiredAlert, from existing: RaisedAlert?) -> Step {
    func step(_ action: Action, _ reason: String, notifies: Bool = false) -> Step {
      Step(action: action, reason: reason, desired: desired, existing: existing, notifies: notifies)
    }
    let note = zoneNote(of: desired)
    let isWorse = existing.map { desired.priority > $0.alert.revision.priority } ?? true

    if let existing, !existing.alert.isCancelled {
      if isWorse { return step(.update, "The priority rises." + note, notifies: true) }
      let news = desired.instructions.subtracting(existing.instructions)
      if news.contains(DesiredAlert.highestGradeMark) {
        return step(.update, "It has become an emergency." + note, notifies: true)
      }
      if !news.isEmpty { return step(.update, "The instruction changes." + note, notifies: true) }
      return step(.update, "Only those who are new to it are told." + note)
    }
    if let reason = desired.mutedBecause { return step(.ignore, reason) }
    let hasRisen =
      desired.hazard.grade == .highest && existing?.instructions.contains(DesiredAlert.highestGradeMark) != true
    if !isWorse, !hasRisen { return step(.ignore, "A person cancelled its alert, and it is no worse since.") }
    if desired.area == nil, desired.others == nil { return step(.unplaced, "It has no shape." + note) }
    if desired.isHeld { return holding(desired, after: existing) }
    return desired.mayBeTest ? doubting(desired, after: existing) : step(.send, "It is new." + note)
  }

  /// A sentence to end a reason with. Empty if no zone is missing.
  private static func zoneNote(of desired: DesiredAlert) -> String {
    let missing = desired.missingZones.prefix(zonesInReason).map(\.description).joined(separator: ", ")
    return missing.isEmpty ? "" : " These zones are not loaded: \(missing)."
  }
}
