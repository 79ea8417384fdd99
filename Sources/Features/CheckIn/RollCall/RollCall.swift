import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var rollCall: RollCall { RollCall(transaction: self) }
}

extension TimerKind<Alert> {
  static let checkInReminder = TimerKind("check_in")
}

/// The rules of an alert that asks whether its recipients are safe.
struct RollCall: TransactionScoped {
  struct Receipt: Sendable {
    /// Whether it is the sender's first answer.
    let isNew: Bool
    /// What became of an answer that asks for help.
    let help: HelpReceipt?
  }

  /// Seconds after which the silent are reminded, unless half of the alert's life is over before.
  private static let reminderDelay = 600.0
  /// Seconds after which a reminder that was too early is tried again.
  private static let reminderRetryDelay = 30.0

  let transaction: AppTransaction

  // MARK: Asking

  /// Does nothing for an alert that asks no question.
  func start(for alert: Alert, by principal: Principal) throws {
    guard alert.revision.content.asksCheckIn else { return }
    try transaction.checkIns.addRollCall(alert.id, by: principal)
    let lifetime = alert.revision.expiresAt.seconds(since: alert.startsAt)
    let delay = min(Self.reminderDelay, lifetime / 2)
    try transaction.timers.set(.checkInReminder, for: alert.id, at: alert.startsAt + delay)
  }

  func remindSilent(of alert: Alert.ID) throws {
    guard try !transaction.repeats.remindSilent(of: alert) else { return }
    try transaction.timers.set(.checkInReminder, for: alert, at: now + Self.reminderRetryDelay)
  }

  /// Those of `devices` that have answered, or whose person has.
  func answered(among devices: [Device.ID], to alert: Alert.ID) throws -> [Device.ID] {
    let owners = try transaction.ownership.owners(of: devices)
    let candidates = devices.map(Respondent.device) + owners.values.map(Respondent.person)
    let answered = try transaction.checkIns.answered(among: candidates, to: alert)
    return devices.filter { device in
      if let owner = owners[device], answered.contains(.person(owner)) { return true }
      return answered.contains(.device(device))
    }
  }

  // MARK: Answering

  /// To anyone who was not asked, the roll call does not exist.
  func checkWasAsked(_ respondent: Respondent?, by alert: Alert.ID) throws {
    try transaction.checkIns.author(ofRollCall: alert)
    guard let respondent, try transaction.inbox.isRecipient(respondent, of: transaction.alerts.get(alert)) else {
      throw Problem.notFound("check-in")
    }
  }

  /// - Parameter isListed: Whether other recipients may see that the sender is safe.
  func checkIn(
    _ status: CheckIn.Status, from given: Sender, to alert: Alert.ID, isListed: Bool, saying text: String? = nil
  ) throws -> Receipt {
    try checkWasAsked(given.respondent, by: alert)
    let sender = try given.completed(answering: alert, in: transaction)
    if let person = sender.person {
      // A person counts once, even if one of their devices answered before it was tied.
      let devices = try transaction.devices.all(of: person).map { Respondent.device($0.id) }
      try transaction.checkIns.removeAll(of: devices, to: alert)
    }
    let earlier = try transaction.checkIns.put(status, from: sender, to: alert, isListed: isListed)
    let help = status == .help ? try transaction.helpDesk.ask(sender, text: text, answering: alert) : nil
    if status != earlier {
      if earlier == .help { try transaction.helpDesk.noteNowSafe(sender.respondent) }
      if let person = sender.person { try notifyContacts(of: person, help: help) }
    }
    return Receipt(isNew: earlier == nil, help: help)
  }

  /// - Returns: What someone who has asked for help is to be told.
  func take(_ answer: SafetyAnswered) throws -> String? {
    let sender = Sender(answer.person)
    let help: HelpReceipt?
    if let alert = answer.alert {
      help = try checkIn(answer.isSafe ? .safe : .help, from: sender, to: alert, isListed: false, saying: answer.text)
        .help
    } else {
      help = try transaction.helpDesk.ask(sender.completed(in: transaction), text: answer.text)
    }
    return help?.words(in: answer.person.language, at: installation)
  }

  /// - Parameter help: Nil if the person has answered that they are safe.
  private func notifyContacts(of person: Person.ID, help: HelpReceipt?) throws {
    let contacts = try transaction.contacts(of: person)
    guard !contacts.isEmpty else { return }
    var phrase = "check_in.safe"
    if let help { phrase = help.called > 0 ? "check_in.help" : "check_in.help_unheard" }
    var values = installation.emergencyPhraseValues
    values["name"] = try transaction.people.get(person).name
    let content = Content(phrase: phrase, from: CheckInFeature.phrases, kind: "check_in", values)
    let alert = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: contacts), priority: help == nil ? .high : .urgent)
    if help != nil { try transaction.letters.send(alert, toThoseWithoutPushAmong: contacts) }
  }
}
