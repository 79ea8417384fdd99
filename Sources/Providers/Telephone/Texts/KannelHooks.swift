import TocsinCryptography
import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What Kannel fetches: delivery reports, and people's replies.
struct KannelHooks: Sendable {
  static let reportPath = "/hooks/kannel/status"

  /// The values of `%d` in a `dlr-url`.
  private enum Report: Int {
    case delivered = 1
    case undelivered = 2
    case refused = 16
  }

  let texts: TextSettings?

  var all: [Route] {
    [
      Route("GET", "\(Self.reportPath)/\(MessageAttempt.pathPattern)", .provider, handler: takeReport),
      Route("GET", "/hooks/kannel/sms", .provider, traits: [.watchful], handler: takeReply),
    ]
  }

  /// The message's id cannot be guessed, and is the secret.
  private func takeReport(_ request: RequestContext) async throws -> Response {
    guard texts?.carrier is Kannel, let attempt = try? MessageAttempt(request.parameters, ids: request.ids) else {
      throw Problem.notFromProvider
    }
    let query = try request.query("status", "part")
    guard let report = Report(rawValue: try query.required("status").int(0...255)) else { return Response() }
    let isOfPart = try query["part"]?.bool() ?? false
    try await request.database.write { transaction in
      if isOfPart {
        if report != .delivered { try transaction.messageReports.noteLostPart(of: attempt) }
        return
      }
      guard report != .delivered else { return try transaction.messageReports.noteArrival(of: attempt.message) }
      let reason = report == .refused ? "The network has refused it." : "The network could not deliver it."
      try transaction.messageReports.noteFailure(of: attempt, because: reason)
    }
    return Response()
  }

  /// The answer is empty, since Kannel would text anything else to the sender.
  private func takeReply(_ request: RequestContext) async throws -> Response {
    let query = Self.rawQuery(of: request.http.head.target)
    guard let texts, let secret = (texts.carrier as? Kannel)?.replySecret,
      secretsMatch(query["secret"] ?? [], secret.bytes)
    else { throw Problem.notFromProvider }
    guard let sender = query["from"], let bytes = query["text"] else {
      throw Problem.invalid("The `get-url` must have from=%p&text=%b&coding=%c.")
    }
    let isUCS2 = query["coding"]?.text == "2"
    let utf16Mark: Bytes = [0xFE, 0xFF]
    let text = try TextDecoder.decode(isUCS2 ? utf16Mark + bytes : bytes).filter { $0 != 0 }.text
    try await ReplyDesk.receive(text, from: sender.text, settings: texts, in: request)
    return Response(headers: ["content-type": "text/plain"])
  }

  /// Kannel passes a text on in the bytes that it came in, which need not be UTF-8.
  private static func rawQuery(of target: String) -> [String: Bytes] {
    var values: [String: Bytes] = [:]
    for pair in target.cut(at: "?")?.after.split(separator: "&") ?? [] {
      guard let (name, value) = pair.cut(at: "=") else { continue }
      values[name] = percentDecodedBytes(value, plusIsSpace: true)
    }
    return values
  }
}

extension Problem {
  static let notFromProvider = Problem(
    status: 401, code: "unauthenticated", "This needs the signature or the secret of a provider that is set up here.")
}
