import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A patient's call to their caretakers.
extension Books {
  /// Seconds after a press within which further presses are the same one.
  private static let samePress = 10.0
  /// Seconds by which a provider that works has taken a push or a letter.
  private static let pushSettled = 15.0

  /// Each press is pushed and emailed, and its repeats take the place of those of the press before.
  /// - Parameters:
  ///   - text: What the person wrote.
  ///   - location: Where they say they are.
  /// - Returns: How many caretakers can be reached, or nil if nobody looks after the person.
  @discardableResult func callCaretakers(of person: Int64, saying text: String? = nil, from location: Fix? = nil) throws
    -> Int?
  {
    guard let patient = try patient(person) else { return nil }
    let caretakers = try caretakers(of: person)
    let words = text.map { "“\($0.cut(to: 500))”" } ?? ""
    let canPush = try !peopleWithWorkingDevice(among: caretakers).isEmpty
    let isSamePress = try openAlerts(.sos, about: person).contains { alert in
      let counts = alert.revision.counts
      let isUnderWay = alert.isLive(at: now) && alert.acknowledged == 0 && (counts.targeted > counts.failed || !canPush)
      return isUnderWay && now < alert.createdAt + Self.samePress && alert.revision.content.main.body.hasSuffix(words)
    }
    let called = try reachablePeople(among: caretakers).count
    if !isSamePress {
      try close(.sos, about: person)
      if let alert = try raise(.sos, .emergency, about: patient, ["text": words]) {
        try announce(.help, about: alert)
        if called > 0 { try setTimer(.sosReach, for: alert.id, at: now + Self.pushSettled) }
      }
    }
    if let location, !location.isNoise { try judge([location], of: person) }
    return called
  }

  /// The handler of `TimerKind.sosReach`. The patient has heard that their caretakers are being told, which may have
  /// proved untrue.
  func checkReach(ofSOS id: Int64) throws {
    let alert = try alert(id)
    guard alert.isLive(at: now), alert.acknowledged == 0, try !wasAccepted(id), let patient = try patient(about: id)
    else {
      return
    }
    let content = Content(phrase: "care.sos_unheard", kind: "help_status", installation.emergencyPhraseValues)
    try tell([patient.id], .urgent, content, lifetime: 3600)
  }

  /// It names nobody, since who is in care is no admin's business.
  func careWarnings() throws -> [Warning] {
    let alone = try db.number(
      """
      SELECT COUNT(*) FROM patients WHERE NOT EXISTS (
        SELECT 1 FROM care_links l JOIN people c ON c.id = l.caretaker_id
        WHERE l.patient_id = patients.person_id AND \(isReachable("c")))
      """)
    guard let alone, alone > 0 else { return [] }
    let text = """
      People in care none of whose caretakers can be reached: \(alone.grouped). Their SOS and their alarms tell nobody. \
      A caretaker needs a phone that gets pushes, or an email address and the `smtp` setting.
      """
    return [.gap("no_caretaker_reachable", text)]
  }
}
