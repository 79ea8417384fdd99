import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinTelephony
import TocsinWording

/// Acts on one text that has come in. What cannot be acted on is answered, if it is from a known number or asks for help.
struct ReplyDesk: TransactionScoped {
  /// Bytes of a call for help that are passed on.
  private static let textLimit = 2000
  /// Seconds for which an answer of Tocsin's is worth sending.
  private static let answerLifetime = 600.0
  /// So that two machines do not answer each other all day.
  private static let answerLimit = RateLimit("text answer", 3, per: 600, protectsAccount: true)
  private static let helpAnswerLimit = RateLimit("help answer", 5, per: 600, protectsAccount: true)

  /// A text of Tocsin's own in answer.
  private struct Answer: Sendable {
    let text: String
    let person: Person.ID?
    var isAboutHelp = false
  }

  let transaction: AppTransaction
  let number: PhoneNumber

  /// - Parameter sender: As the carrier gives it.
  static func receive(_ text: String, from sender: String, settings: TextSettings, in request: RequestContext)
    async throws
  {
    let readings = settings.readings(ofSender: sender)
    let known = try await request.database.read { transaction in
      try readings.first { try !transaction.people.all(withNumber: $0.number).isEmpty }
    }
    guard let facts = known ?? readings.first else {
      return request.server.log.warning("A text has come from something that is no telephone number")
    }
    let number = facts.number
    let answer = try await request.database.write(.urgent) {
      try ReplyDesk(transaction: $0, number: number).act(on: text)
    }
    guard let answer, answer.person != nil || settings.objection(to: facts) == nil else { return }
    let limit = answer.isAboutHelp ? helpAnswerLimit : answerLimit
    guard (try? request.throttle.take(limit, for: number.description, from: request.address)) != nil else { return }
    try await request.database.write(.urgent) { try ReplyDesk(transaction: $0, number: number).send(answer) }
  }

  private func act(on text: String) throws -> Answer? {
    let reply = TextReply(text)
    if reply == .stop || reply == .start {
      try transaction.addressBook.setTextsStopped(reply == .stop, for: number)
      return nil
    }
    // Twilio takes this word too as the end of a stop.
    if text.trimmed.lowercased() == "yes" { try transaction.addressBook.setTextsStopped(false, for: number) }
    let people = try transaction.people.all(withNumber: number).filter { !$0.isDependant }
    let messages = try newestMessages(to: people)
    guard let person = people.first(where: { $0.id == messages.first?.person }) ?? people.first else {
      return reply == .help ? answer("unknown_number", to: nil) : nil
    }
    let question = try newestQuestion(among: messages)

    // "No" to "Are you safe?" is a call for help.
    let isNotSafe = reply == .no && question != nil && question?.alert == messages.first?.alert
    switch isNotSafe ? .help : reply {
    case .help:
      let words = text.trimmed.contains(" ") ? text.trimmed.cut(to: Self.textLimit) : nil
      let asked = question ?? messages.first
      let caller = people.first { $0.id == asked?.person } ?? person
      let news = try transaction.remoteAnswers.answer(isSafe: false, by: caller, to: asked, saying: words)
      return news.map { Answer(text: $0, person: caller.id, isAboutHelp: true) } ?? answer("not_understood", to: caller)
    case .safe, .yes, .seen:
      guard let newest = messages.first else { return answer("nothing_to_answer", to: person) }
      let asking = try messages.first { try transaction.alerts.get($0.alert).asksForAnswer }
      for message in messages where message.alert == newest.alert || message.alert == asking?.alert {
        try transaction.remoteAnswers.acknowledge(message)
      }
      // A bare "yes" answers only the last text, where "safe" can answer an earlier question.
      guard let question, reply == .safe || question.alert == newest.alert else { return nil }
      guard reply != .seen else { return answer("are_you_safe", to: person) }
      return try checkIn(answering: question, among: messages, of: people)
    default:
      return answer("not_understood", to: person)
    }
  }

  /// One word from a number that several people share does not say that all of them are safe.
  private func checkIn(answering question: AlertMessage, among messages: [AlertMessage], of people: [Person]) throws
    -> Answer?
  {
    let asked = people.filter { person in messages.contains { $0.alert == question.alert && $0.person == person.id } }
    guard asked.count == 1, let person = asked.first else { return answer("shared_number", to: asked.first) }
    try transaction.remoteAnswers.answer(isSafe: true, by: person, to: question)
    return nil
  }

  /// Newest first. Tocsin's own news of a call for help asks nothing, and is not what a reply is about.
  private func newestMessages(to people: [Person]) throws -> [AlertMessage] {
    try transaction.alertMessages.recentTexts(to: people.map(\.id)).filter { message in
      try transaction.alerts.findReadable(message.alert).map { $0.revision.content.kind != Content.helpStatusKind }
        == true
    }
  }

  private func newestQuestion(among messages: [AlertMessage]) throws -> AlertMessage? {
    try messages.first { try transaction.alerts.get($0.alert).revision.content.asksCheckIn }
  }

  private func answer(_ phrase: String, to person: Person?) -> Answer {
    let text = TelephoneProvider.phrases.fill(
      "answer.\(phrase)", in: person?.language, installation.emergencyPhraseValues)
    return Answer(text: text, person: person?.id)
  }

  private func send(_ answer: Answer) throws {
    guard try !transaction.addressBook.hasStoppedTexts(number) else { return }
    var message = OutgoingMessage(
      to: ContactWay.sms.outlet, body: answer.text, priority: answer.isAboutHelp ? .urgent : .high,
      expiresAt: now + Self.answerLifetime)
    message.address = number.description
    message.person = answer.person
    try transaction.outgoing.enqueue(message)
  }
}

extension TextSettings {
  /// Carriers give a sender with a plus, with 00, with neither, or as it is dialled at home. The last two can look alike.
  fileprivate func readings(ofSender sender: String) -> [PhoneNumber.Facts] {
    let text = sender.trimmed.replacing(/^00/, with: "+")
    return [PhoneNumber.Facts(of: text, in: homeRegion), PhoneNumber.Facts(of: "+" + text, in: nil)].compactMap { $0 }
  }
}
