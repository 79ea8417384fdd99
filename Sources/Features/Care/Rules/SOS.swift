import TocsinFeatureKit
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

extension AppTransaction {
  var sos: SOS { SOS(transaction: self) }
}

/// A patient's call to their caretakers.
struct SOS: TransactionScoped {
  /// Seconds after a press within which further presses are the same one.
  private static let samePress = 10.0
  /// Seconds by which a provider that works has taken a push or a letter.
  private static let pushSettled = 15.0
  /// Bytes of the patient's own words that the alert quotes.
  private static let quoteLimit = 500

  let transaction: AppTransaction

  /// Each press is pushed and emailed, and its repeats take the place of those of the press before.
  /// - Parameters:
  ///   - text: What the person wrote.
  ///   - location: Where they say they are.
  ///   - isConfirmed: False for a device whose tie to the person waits to be confirmed.
  /// - Returns: How many caretakers can be reached, or nil if nobody looks after the person.
  @discardableResult func callCaretakers(
    of person: Person.ID, saying text: String? = nil, from location: Fix? = nil, isConfirmed: Bool
  ) throws -> Int? {
    guard let patient = try transaction.patients.lock(person) else { return nil }
    let caretakers = try transaction.careLinks.caretakers(of: person)
    let quote = text.map { "“\($0.cut(to: Self.quoteLimit))”" } ?? ""
    let called = try transaction.reachability.byAnyMeans(among: caretakers, orBy: patient.reach(at: installation)).count
    if try !isSamePress(by: person, saying: quote, to: caretakers) {
      try transaction.careAlerting.close(.sos, about: person)
      if let alert = try transaction.careAlerting.raise(.sos, .emergency, about: patient, ["text": quote]) {
        try transaction.notify(HelpCalled.alert(alert))
        if called > 0 { try transaction.timers.set(.sosReach, for: alert.id, at: now + Self.pushSettled) }
      }
    }
    if let location, isConfirmed {
      try transaction.fixRules.judge([location], of: person)
    } else if let location {
      try transaction.unconfirmedFixRules.judge([location], of: person)
    }
    return called
  }

  /// The patient has heard that their caretakers are being told, and must hear it if that has proved untrue.
  func checkReach(of id: Alert.ID) throws {
    let alert = try transaction.alerts.get(id)
    guard alert.isLive(at: now), alert.acknowledged == 0, try !transaction.reachability.wasAccepted(id),
      let patient = try transaction.careAlerts.patient(of: id)
    else { return }
    let content = Content(
      phrase: "care.sos_unheard", from: .care, kind: Content.helpStatusKind, installation.emergencyPhraseValues)
    try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: [patient.id]), priority: .urgent, lifetime: Seconds.hour)
  }

  private func isSamePress(by person: Person.ID, saying quote: String, to caretakers: [Person.ID]) throws -> Bool {
    let canPush = try !transaction.reachability.byPush(among: caretakers).isEmpty
    return try transaction.careAlerts.open([.sos], about: person).contains { alert in
      let counts = alert.revision.counts
      let isUnderWay = alert.isLive(at: now) && alert.acknowledged == 0 && (counts.targeted > counts.failed || !canPush)
      return isUnderWay && now < alert.createdAt + Self.samePress && alert.revision.content.main.body.hasSuffix(quote)
    }
  }
}
