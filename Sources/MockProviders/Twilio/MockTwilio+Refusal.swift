import TocsinFormats
import TocsinSupport

extension MockTwilio {
  /// One of Twilio's error codes.
  package enum Refusal: Int, CaseIterable, Error {
    case invalidAction = 11100
    case unreadableScript = 12100
    case notAuthenticated = 20003
    case methodNotAllowed = 20004
    case notFound = 20404
    case tooManyRequests = 20429
    case internalError = 20500
    case unavailable = 20503
    case missingCallee = 21201
    case missingScript = 21205
    case invalidRecipient = 21211
    case invalidSender = 21212
    case missingCaller = 21213
    case recipientIsSender = 21266
    case regionNotEnabled = 21408
    case missingBody = 21602
    case missingSender = 21603
    case missingRecipient = 21604
    case invalidStatusCallback = 21609
    case optedOut = 21610
    case notMobile = 21614
    case bodyTooLong = 21617
    case invalidValidityPeriod = 21624
    case scriptTooLong = 32018

    static func read(_ field: Field) throws(Problem) -> Refusal {
      let code = field.json.int ?? field.json.string.flatMap { Int($0) }
      guard let refusal = code.flatMap(Refusal.init) else {
        let codes = allCases.map { String($0.rawValue) }
        throw field.refusal("must be one of Twilio's error codes: \(codes.joined(separator: ", ")).")
      }
      return refusal
    }

    var status: Int {
      switch self {
      case .notAuthenticated: 401
      case .notFound: 404
      case .methodNotAllowed: 405
      case .tooManyRequests: 429
      case .internalError: 500
      case .unavailable: 503
      default: 400
      }
    }

    /// The body of the answer.
    var document: JSON {
      let reference = "https://www.twilio.com/docs/errors/\(rawValue)"
      return ["code": rawValue, "message": message, "more_info": reference, "status": status]
    }

    private var message: String {
      switch self {
      case .invalidAction: "The action of a Gather is not a whole URL."
      case .unreadableScript: "Twiml is not an XML document with the root Response."
      case .notAuthenticated: "Authenticate"
      case .methodNotAllowed: "The method is not allowed."
      case .notFound: "The requested resource was not found."
      case .tooManyRequests: "Too many requests."
      case .internalError: "Internal server error."
      case .unavailable: "The service is unavailable."
      case .missingCallee, .missingRecipient: "A 'To' phone number is required."
      case .missingScript: "Twiml is required."
      case .invalidRecipient: "The 'To' number is not a valid phone number."
      case .invalidSender: "The 'From' number is not a valid phone number, short code or sender ID."
      case .missingCaller, .missingSender: "A 'From' phone number is required."
      case .recipientIsSender: "The 'To' and 'From' numbers cannot be the same."
      case .regionNotEnabled: "The account may not send to the region of the 'To' number."
      case .missingBody: "A message body is required."
      case .invalidStatusCallback: "The StatusCallback is not a valid URL."
      case .optedOut: "The recipient has unsubscribed."
      case .notMobile: "The 'To' number is not a mobile number."
      case .bodyTooLong: "The message body is over the limit of 1600 characters."
      case .invalidValidityPeriod: "The ValidityPeriod must be from 1 to 36000 seconds."
      case .scriptTooLong: "Twiml is over the limit of 4000 characters."
      }
    }
  }
}
