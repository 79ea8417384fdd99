import TocsinFormats
import TocsinSupport

/// What an error of FCM means.
enum FCMAnswer: Equatable {
  case verdict(Verdict)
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
    let said = error?["message"]?.string?.lowercased() ?? ""
    let fields = details.flatMap { $0["fieldViolations"]?.array ?? [] }.compactMap { $0["field"]?.string }
    switch (status, code) {
    case (_, "UNREGISTERED"): self = .verdict(.gone(reason, since: nil))
    case (_, "SENDER_ID_MISMATCH"): self = .verdict(.unknownToken(reason))
    // It concerns the iPhones and browsers behind Firebase, and the project's Android phones still work.
    case (_, "THIRD_PARTY_AUTH_ERROR"): self = .verdict(.failed(reason))
    case (400, _):
      let blamesToken = fields.contains { $0 == "message.token" || $0 == "message.fid" }
      self = .verdict(blamesToken || said.contains("registration token") ? .unknownToken(reason) : .badMessage(reason))
    case (401, _): self = .staleAccess
    case (403, _), (404, _): self = .projectRefused(reason)
    // One busy phone must not pause the project.
    case (429, _): self = said.contains("device") ? .verdict(.retry(reason)) : .overQuota
    case (500..., _): self = .serverError(reason)
    default: self = .verdict(.failed(reason))
    }
  }
}
