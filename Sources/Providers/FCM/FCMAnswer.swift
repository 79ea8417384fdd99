import TocsinFormats
import TocsinProviderKit
import TocsinSupport

/// What an error of FCM means.
enum FCMAnswer: Equatable {
  case verdict(Verdict)
  /// FCM does not take the access token.
  case staleAccess
  case overQuota
  case serverError(String)
  /// Nothing can be sent until the operator acts.
  case projectRefused(String)

  init(status: Int, body: Bytes) {
    let error = (try? JSON(parsing: body))?["error"]
    let details = error?["details"]?.array ?? []
    let code = details.lazy.compactMap { $0["errorCode"]?.string?.asReason }.first
    let reason = code ?? error?["status"]?.string?.asReason ?? "HTTP\(status)"
    let message = error?["message"]?.string?.lowercased() ?? ""
    switch (status, code) {
    case (_, "UNREGISTERED"):
      self = .verdict(.gone(reason, since: nil))
    case (_, "SENDER_ID_MISMATCH"):
      self = .verdict(.unknownToken(reason))
    case (_, "THIRD_PARTY_AUTH_ERROR"):
      // This error concerns the iPhones and browsers behind Firebase, and the project's Android phones still work.
      self = .verdict(.failed(reason))
    case (400, _):
      let blamesToken = Self.namesTokenField(details) || message.contains("registration token")
      self = .verdict(blamesToken ? .unknownToken(reason) : .badMessage(reason))
    case (401, _):
      self = .staleAccess
    case (403, _), (404, _):
      self = .projectRefused(reason)
    case (429, _):
      // One busy phone must not pause the project.
      self = message.contains("device") ? .verdict(.retry(reason)) : .overQuota
    case (500..., _):
      self = .serverError(reason)
    default:
      self = .verdict(.failed(reason))
    }
  }

  private static func namesTokenField(_ details: [JSON]) -> Bool {
    let violations = details.flatMap { $0["fieldViolations"]?.array ?? [] }
    return violations.contains { violation in
      let field = violation["field"]?.string
      return field == "message.token" || field == "message.fid"
    }
  }
}
