import TocsinFeatureKit
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

extension AppTransaction {
  var sos: SOS { SOS(transaction: self) }
}

/// A patient's call to their caretakers, or their watch's.
struct SOS: TransactionScoped {
  /// Seconds after a press within which further presses are the same one.
  private static let samePress = 10.0
  /// Seconds by which a provider that works has taken a push or a letter.
  private static let pushSettled = 15.0
  /// Seconds after an alarm within which a watch's word of a fall is about the same fall.
  private static let sameFall = 10 * Seconds.minute
  /// Bytes of the patient's own words that the alert quotes.
  private static let quoteLimit = 500

  let transaction: AppTransaction

  /// Each press is pushed and emailed, and its repeats take the place of those of the press before.
  /// - Parameters:
  ///   - text: What the person wrote.
  ///   - location: Where they say they are.
  /// - Returns: How many caretakers can be reached, or nil if nobody looks after the person.
  @discardableResult func callCaretakers(by reporter: Reporter, saying text: String? = nil, from location: Fix? = nil)
    throws -> Int?
  {
    guard let patient = try transaction.patients.lock(reporter.person) else { return nil }
    let caretakers = try transaction.careAlerting.audience(for: patient)
    let quote = text.map { "“\($0.cut(to: Self.quoteLimit))”" } ?? ""
    let called = try transaction.reachability.byAnyMeans(among: caretakers, orBy: patient.reach(at: installation)).count
    if try !isSamePress(by: patient.id, saying: quote, to: caretakers),
      let alert = try sound(.sos, ["text": quote], about: patient, by: reporter, from: location)
    {
      try transaction.notify(HelpCalled.alert(alert))
      if called > 0 { try transaction.timers.set(.sosReach, for: alert.id, at: now + Self.pushSettled) }
    }
    return called
  }

  /// As `callCaretakers`, for a call whose position comes by no other way and so is judged here.
  @discardableResult func callCaretakers(by reporter: Reporter, saying text: String?, reporting location: Fix?) throws
    -> Int?
  {
    let called = try callCaretakers(by: reporter, saying: text, from: location)
    if let location { try transaction.fixRules.judge([location], from: reporter) }
    return called
  }

  /// A fall or a removed strap. A watch repeats these in each message, so an open incident sounds again only for a fall
  /// that comes long after its last alarm.
  func noteAlarm(_ kind: CareAlertKind, by reporter: Reporter, from location: Fix?) throws {
    guard let patient = try transaction.patients.lock(reporter.person) else { return }
    if let open = try transaction.incidents.open(kind, of: patient.id) {
      let isNewFall = kind == .fall && now > (open.state.lastAlarmAt ?? .epoch) + Self.sameFall
      guard isNewFall, try !transaction.alarms.isSounding(open) else { return }
    }
    try sound(kind, about: patient, by: reporter, from: location)
  }

  @discardableResult private func sound(
    _ kind: CareAlertKind, _ values: [String: String] = [:], about patient: Patient, by reporter: Reporter,
    from location: Fix?
  ) throws -> Alert? {
    let own = patient.state.trackers.filter { $0.device == reporter.device }.leading?.zones.newest
    let sighting = try transaction.watch.sighting(of: patient, at: location?.isNoise == false ? location : own)
    return try transaction.alarms.sound(CareNews(kind, kind.alarmPriority, values, sighting: sighting), about: patient)
    {
      $0.state.tracker = reporter.device
    }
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
