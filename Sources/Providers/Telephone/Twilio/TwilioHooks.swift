import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What Twilio posts: people's replies and keys, and what has become of each text and call.
struct TwilioHooks: Sendable {
  static let textReportPath = "/hooks/twilio/texts"
  static let callReportPath = "/hooks/twilio/calls"
  static let keyPath = "/hooks/twilio/keys"

  let texts: TextSettings?
  let calls: CallSettings?

  var all: [Route] {
    let attempt = MessageAttempt.pathPattern
    return [
      Route("POST", "/hooks/twilio/sms", .provider, traits: [.watchful], handler: takeReply),
      Route("POST", "\(Self.textReportPath)/\(attempt)", .provider, handler: takeTextReport),
      Route("POST", "\(Self.callReportPath)/\(attempt)", .provider, handler: takeCallReport),
      Route("POST", "\(Self.keyPath)/\(attempt)", .provider, traits: [.watchful], handler: takeKey),
    ]
  }

  private var textAccount: TwilioAccount? { (texts?.carrier as? TwilioTexts)?.account }

  private func form(of request: RequestContext, signedBy account: TwilioAccount?) async throws -> Field {
    guard let account else { throw Problem.notFromProvider }
    return try await account.signedForm(of: request)
  }

  // MARK: Texts

  private func takeReply(_ request: RequestContext) async throws -> Response {
    let form = try await form(of: request, signedBy: textAccount)
    guard let texts else { throw Problem.notFromProvider }
    let sender = try form.required("From").string(limit: 100)
    try await ReplyDesk.receive(form["Body"]?.json.string ?? "", from: sender, settings: texts, in: request)
    return Response(twiML: CallScript.nothing)
  }

  private func takeTextReport(_ request: RequestContext) async throws -> Response {
    let form = try await form(of: request, signedBy: textAccount)
    let attempt = try MessageAttempt(request.parameters, ids: request.ids)
    switch form["MessageStatus"]?.json.string {
    case "delivered", "read":
      try await request.database.write { try $0.messageReports.noteArrival(of: attempt.message) }
    case "undelivered", "failed":
      let code = form["ErrorCode"]?.json.string.flatMap { Int($0) }.map { ", with error \($0)" } ?? ""
      let reason = "Twilio reports it as undelivered\(code)."
      try await request.database.write { try $0.messageReports.noteFailure(of: attempt, because: reason) }
    default:
      break
    }
    return .noContent
  }

  // MARK: Calls

  private func takeCallReport(_ request: RequestContext) async throws -> Response {
    let form = try await form(of: request, signedBy: calls?.account)
    let attempt = try MessageAttempt(request.parameters, ids: request.ids)
    let wasMachine = form["AnsweredBy"]?.json.string.map { $0.hasPrefix("machine") || $0 == "fax" } ?? false
    let silence: String?
    switch form["CallStatus"]?.json.string {
    case "completed": silence = wasMachine ? "A machine has answered." : nil
    case "no-answer", "canceled": silence = "Nobody has answered."
    case "busy": silence = "The line is busy."
    case "failed": silence = "The call could not be connected."
    default: return .noContent
    }
    try await request.database.write { transaction in
      guard let silence else { return try transaction.messageReports.noteArrival(of: attempt.message) }
      try transaction.messageReports.redial(attempt, because: silence)
    }
    return .noContent
  }

  private func takeKey(_ request: RequestContext) async throws -> Response {
    let key = try await form(of: request, signedBy: calls?.account)["Digits"]?.json.string
    let attempt = try MessageAttempt(request.parameters, ids: request.ids)
    let script = try await request.database.write(.urgent) { transaction in
      guard let message = try transaction.alertMessages.find(attempt.message) else { return CallScript.nothing }
      let person = try transaction.people.get(message.person)
      let script = CallScript(language: person.language)
      let isAsked = try transaction.alerts.get(message.alert).revision.content.asksCheckIn
      switch key.flatMap(CallScript.Key.init) {
      case .acknowledge:
        try transaction.remoteAnswers.acknowledge(message)
        return script.farewell(saying: nil)
      case .safe where isAsked:
        try transaction.remoteAnswers.answer(isSafe: true, by: person, to: message)
        return script.farewell(saying: nil)
      case .help where isAsked:
        return script.farewell(saying: try transaction.remoteAnswers.answer(isSafe: false, by: person, to: message))
      default:
        return script.askAgain(asksCheckIn: isAsked, keysTo: request.installation.url + request.http.path)
      }
    }
    return Response(twiML: script)
  }
}

extension Response {
  fileprivate init(twiML: String) {
    self.init(headers: ["content-type": "text/xml; charset=utf-8"], body: twiML.bytes)
  }
}
