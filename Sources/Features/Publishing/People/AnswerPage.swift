import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// The page behind the link in an email or a text. It shows the alert as it stands now. Only its buttons answer, since
/// mail scanners open links.
enum AnswerPage {
  private enum Choice: String, CaseIterable {
    case acknowledge, safe, help
  }

  private static let path = "/answer/{link}"

  static let routes = [
    Route("GET", path, .anyone, handler: show), Route("POST", path, .newcomer, traits: [.callForHelp], handler: answer),
  ]

  private static func show(_ request: RequestContext) async throws -> Response {
    try await request.database.read { transaction in
      guard let reader = try Reader(of: request, in: transaction) else { return try lapsedPage(for: request) }
      return try page(for: reader, saying: nil, at: transaction.now)
    }
  }

  private static func answer(_ request: RequestContext) async throws -> Response {
    let choice = try await request.form().only(["answer"]).required("answer").choice(Choice.self)
    return try await request.database.write(choice == .help ? .urgent : .normal) { transaction in
      guard let reader = try Reader(of: request, in: transaction) else { return try lapsedPage(for: request) }
      let answers = transaction.remoteAnswers
      let isCheckIn = choice == .safe && reader.alert.revision.content.asksCheckIn
      var news = reader.phrase(isCheckIn ? "marked_safe" : "acknowledged")
      if choice == .acknowledge {
        try answers.acknowledge(reader.message)
      } else if let help = try answers.answer(isSafe: choice == .safe, by: reader.person, to: reader.message) {
        news = help
      }
      return try page(for: reader, saying: news, at: transaction.now)
    }
  }

  /// Whoever one link was sent to.
  private struct Reader {
    let message: AlertMessage
    let person: Person
    let alert: Alert

    /// Nil for a link that is mangled, or whose alert is gone or no longer theirs.
    init?(of request: RequestContext, in transaction: AppTransaction) throws {
      guard let link = request.ids.parse(request.parameters["link"] ?? "", as: AnswerLink.self),
        let message = try transaction.alertMessages.find(OutgoingMessage.ID(row: link.row)),
        let alert = try transaction.alerts.findReadable(message.alert),
        try transaction.inbox.isRecipient(.person(message.person), of: alert)
      else { return nil }
      self.message = message
      self.alert = alert
      person = try transaction.people.get(message.person)
    }

    func phrase(_ key: String) -> String { PublishingFeature.phrases.fill(key, in: person.language) }
  }

  private static func page(for reader: Reader, saying news: String?, at now: Instant) throws -> Response {
    let content = reader.alert.revision.content
    let text = content.text(for: reader.person.language)
    let choices: [Choice] = content.asksCheckIn ? [.safe, .help] : (news == nil ? [.acknowledge] : [])
    let buttons: [JSON] = choices.map {
      ["value": $0.rawValue, "label": reader.phrase($0.rawValue), "isHelp": $0 == .help]
    }
    var standing: String?
    if !reader.alert.isLive(at: now), reader.alert.revision.scope != .reached {
      standing = reader.phrase(reader.alert.isCancelled ? "cancelled" : "expired")
    }
    let values: JSON = [
      "language": PhraseBook.language(for: reader.person.language), "title": text.title ?? reader.phrase("title"),
      "paragraphs": text.body.split(separator: "\n").map { ["words": String($0)] as JSON }, "standing": standing,
      "news": news, "buttons": buttons,
    ]
    return try Response(page: Template.page("answer", values))
  }

  private static func lapsedPage(for request: RequestContext) throws -> Response {
    let language = request.browserLanguage
    let values: JSON = [
      "language": PhraseBook.language(for: language), "title": PublishingFeature.phrases.fill("title", in: language),
      "standing": PublishingFeature.phrases.fill("lapsed", in: language, request.installation.emergencyPhraseValues),
    ]
    return try Response(404, page: Template.page("answer", values))
  }
}

extension PublishingFeature {
  static let phrases = PhraseBook(
    yaml: """
      title: {en: Alert, ca: Alerta, es: Alerta}
      acknowledge: {en: I have read this, ca: Ho he llegit, es: Lo he leído}
      safe: {en: I am safe, ca: Estic bé, es: Estoy a salvo}
      help: {en: I need help, ca: Necessito ajuda, es: Necesito ayuda}
      acknowledged:
        en: Thank you. The sender can see that you have read it.
        ca: Gràcies. Qui l’ha enviada pot veure que l’heu llegida.
        es: Gracias. Quien la ha enviado puede ver que la ha leído.
      marked_safe: {en: You are marked as safe., ca: Consta que esteu bé., es: Consta que está a salvo.}
      cancelled: {en: The sender has cancelled this alert., ca: Aquesta alerta s’ha cancel·lat., es: Esta alerta se ha cancelado.}
      expired:
        en: This alert is no longer kept up to date. That does not mean that the danger is over.
        ca: Aquesta alerta ja no s’actualitza. Això no vol dir que el perill hagi passat.
        es: Esta alerta ya no se actualiza. Eso no significa que el peligro haya pasado.
      lapsed:
        en: "This link is incomplete or too old, so it takes no answer. If you need help, call the emergency number{number}."
        ca: "Aquest enllaç és incomplet o massa antic i no accepta respostes. Si necessiteu ajuda, truqueu a emergències{number}."
        es: "Este enlace está incompleto o es muy antiguo y no acepta respuestas. Si necesita ayuda, llame a emergencias{number}."
      """)
}
