import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var careAlerting: CareAlerting { CareAlerting(transaction: self) }
}

/// Tells caretakers about a patient, by email too where a push does not get through.
struct CareAlerting: TransactionScoped {
  private static let alertLifetime = 12 * Seconds.hour
  /// Seconds after an alert at which those with no working device are looked for. A device often proves dead only when
  /// it is pushed to.
  private static let mailLooks = [1.0, 3, 10, 30]
  /// Seconds after a text or a call from which a further alarm brings the next one closer.
  private static let ladderPause = 600

  let transaction: AppTransaction

  /// A caretaker whom no push can reach gets an email, unless the news is routine.
  /// - Parameter chosen: They are told in place of the caretakers on call.
  /// - Returns: Nil if there is nobody to tell.
  @discardableResult func tell(_ news: CareNews, about patient: Patient, to chosen: [Person.ID]? = nil) throws -> Alert?
  {
    let people = try chosen ?? audience(for: patient)
    guard !people.isEmpty else { return nil }
    let alert = try transaction.publishing.sendPersonalAlert(
      content(of: news, about: patient), to: Audience(people: people), priority: news.priority,
      lifetime: Self.alertLifetime)
    try transaction.careAlerts.add(
      alert.id, news.kind, about: patient.id, cause: news.cause, incident: news.incident, isOpen: news.isLasting)
    if news.priority == .emergency, news.incident != nil {
      try transaction.letters.send(alert, to: people)
    } else if !news.priority.isRoutine, installation.canMail {
      try transaction.letters.send(alert, toThoseWithoutPushAmong: people)
      try transaction.timers.set(.careMail, for: alert.id, at: now + Self.mailLooks[0])
    }
    return alert
  }

  /// Tells the other caretakers what one of them has done. The phrase has their name as `caretaker`.
  @discardableResult func tell(_ news: CareNews, about patient: Patient, doneBy actor: Person.ID) throws -> Alert? {
    var values = news.values
    values["caretaker"] = try transaction.people.get(actor).name
    let named = CareNews(news.kind, news.priority, phrase: news.phrase, values, sighting: news.sighting)
    return try tell(named, about: patient, to: audience(for: patient).filter { $0 != actor })
  }

  /// Those on call, and whoever is on an open incident even if they are off duty.
  func audience(for patient: Patient) throws -> [Person.ID] {
    let responders = try transaction.incidents.open(of: patient.id).flatMap { $0.state.responders ?? [] }
    return try Set(transaction.careCircle.onCall(for: patient) + responders).sorted()
  }

  func content(of news: CareNews, about patient: Patient) -> Content {
    var content = news.content(about: patient)
    let publicID = ids.text(patient.id)
    content.data = ["url": "\(installation.url)/console#/care/\(publicID)", "person": publicID]
    content.data["incident"] = news.incident.map { ids.text($0).json }
    if news.priority.isUrgent {
      content.reach = patient.reach(at: installation).map { Self.hastened($0, by: news.unansweredFor) }
    }
    if news.kind == .stillOutside { content.apple.collapse(withOwn: "outside/\(publicID)") }
    return content
  }

  /// A step that is still to come keeps its time. While alarms follow each other, the ladder starts over now and then.
  private static func hastened(_ step: LadderStep, by seconds: Double) -> LadderStep {
    let elapsed = Int(seconds) % (step.after + ladderPause)
    return elapsed <= step.after ? LadderStep(by: step.way, after: step.after - elapsed, unless: step.unless) : step
  }

  /// Emails those whose devices have proved dead, and at the last look all for whom no provider has taken the push.
  func mailThoseMissed(by id: Alert.ID) throws {
    let alert = try transaction.alerts.get(id)
    guard alert.isLive(at: now), alert.acknowledged == 0 else { return }
    let people = try transaction.inbox.addressees(of: id)
    let nextLook = Self.mailLooks.map { alert.createdAt + $0 }.first { $0 > now }
    let pushed =
      if nextLook == nil, alert.revision.number == 1 {
        try Set(people.filter { try transaction.reachability.wasPushed(alert.revision.id, to: $0) })
      } else {
        try transaction.reachability.byPush(among: people)
      }
    let mailed = try transaction.letters.readers(of: id, among: people)
    try transaction.letters.send(alert, to: Set(people).subtracting(pushed).subtracting(mailed))
    if let nextLook { try transaction.timers.set(.careMail, for: id, at: nextLook) }
  }

  /// Ends the open alerts of a kind in silence.
  /// - Returns: Those alerts.
  @discardableResult func close(_ kind: CareAlertKind, about patient: Person.ID) throws -> [Alert] {
    let open = try transaction.careAlerts.open([kind], about: patient)
    for alert in open { try close(alert.id) }
    return open
  }

  /// Ends an alert, with its repeats and its ladder. An all-clear goes by every way that the alert has taken.
  @discardableResult func close(_ id: Alert.ID, allClear news: (news: CareNews, patient: Patient)? = nil) throws
    -> Alert
  {
    var allClear: Amendment?
    if let (news, patient) = news {
      var words = content(of: news, about: patient)
      words.kind = Content.allClearKind
      allClear = Amendment(words)
      allClear?.priority = news.priority
    }
    let ended = try transaction.publishing.cancel(id, allClear: allClear, by: .system)
    try transaction.timers.clear(.careRepeat, for: id)
    try transaction.careAlerts.markClosed(id)
    guard allClear != nil else { return ended }
    let people = try transaction.inbox.addressees(of: id)
    try transaction.letters.send(ended, to: transaction.letters.readers(of: id, among: people))
    return ended
  }
}
