import TocsinNetworking
import TocsinSupport

/// What Twilio demands of a request to `Messages.json` or `Calls.json`.
enum TwilioRules {
  static let version = "2010-04-01"

  private static let bodyLimit = 1600
  private static let scriptLimit = 4000
  private static let urlLimit = 4000
  private static let validityPeriods = 1...36_000
  /// The digits of a number in E.164, with its country's.
  private static let numberLengths = 7...15
  /// The characters of a short code or of a sender's name.
  private static let senderNameLengths = 1...11

  static func isAuthenticated(_ head: RequestHead) -> Bool {
    let credential = "\(MockTwilio.accountSID):\(MockTwilio.authToken)"
    return head.headers["authorization"] == "Basic \(credential.bytes.base64)"
  }

  /// The fields that are not empty. Twilio finds none in a body of another type, such as JSON.
  static func form(_ head: RequestHead, body: Bytes) -> [String: String] {
    let type = head.headers["content-type"]?.lowercased() ?? ""
    guard type.hasPrefix("application/x-www-form-urlencoded") else { return [:] }
    var form: [String: String] = [:]
    for pair in body.split(separator: UInt8(ascii: "&")) {
      guard let field = pair.text.cut(at: "="), let name = percentDecoded(field.before) else { continue }
      form[name] = percentDecoded(field.after, plusIsSpace: true)?.nonEmpty
    }
    return form
  }

  static func fault(in order: MockTwilio.Order) -> MockTwilio.Refusal? {
    let ownFault = order.kind == .text ? fault(inText: order) : fault(inCall: order)
    if let ownFault { return ownFault }
    guard isNumber(order.to) else { return .invalidRecipient }
    if let url = order.form["StatusCallback"], !isURL(url) { return .invalidStatusCallback }
    return nil
  }

  private static func fault(inText text: MockTwilio.Order) -> MockTwilio.Refusal? {
    guard !text.to.isEmpty else { return .missingRecipient }
    guard !text.from.isEmpty else { return .missingSender }
    guard isNumber(text.from) || isSenderName(text.from) else { return .invalidSender }
    guard text.to != text.from else { return .recipientIsSender }
    guard !text.words.isEmpty else { return .missingBody }
    guard text.words.utf16.count <= bodyLimit else { return .bodyTooLong }
    if let period = text.form["ValidityPeriod"], !validityPeriods.contains(Int(period) ?? 0) {
      return .invalidValidityPeriod
    }
    return nil
  }

  /// Twilio finds a script's faults only once the call is answered. The mock refuses the call, so that a test sees them.
  private static func fault(inCall call: MockTwilio.Order) -> MockTwilio.Refusal? {
    guard !call.to.isEmpty else { return .missingCallee }
    guard !call.from.isEmpty else { return .missingCaller }
    guard isNumber(call.from) else { return .invalidSender }
    guard let twiml = call.form["Twiml"] else { return .missingScript }
    guard twiml.utf16.count <= scriptLimit else { return .scriptTooLong }
    guard let script = call.script else { return .unreadableScript }
    if let action = script.action, !isURL(action) { return .invalidAction }
    return nil
  }

  private static func isNumber(_ text: String) -> Bool {
    guard text.hasPrefix("+"), !text.hasPrefix("+0") else { return false }
    let digits = text.utf8.dropFirst()
    return numberLengths.contains(digits.count) && digits.allSatisfy(\.isDigit)
  }

  private static func isSenderName(_ text: String) -> Bool {
    guard senderNameLengths.contains(text.utf8.count) else { return false }
    return text.utf8.allSatisfy { $0.isLetter || $0.isDigit || " -_&".utf8.contains($0) }
  }

  private static func isURL(_ text: String) -> Bool {
    guard text.utf8.count <= urlLimit, !text.utf8.contains(where: \.isBlank) else { return false }
    guard let endpoint = Endpoint(text) else { return false }
    return !endpoint.host.contains("_")
  }
}
