import TocsinCryptography
import TocsinNetworking
import TocsinOutbound
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Posts a webhook's events by the Standard Webhooks convention.
struct WebhookTransport: OutletTransport {
  /// The answers that blame one event, and not the receiver or its set-up.
  private static let refusals = [400, 413, 415, 422]

  let webhook: Webhook
  let clock: any TimeSource
  let concurrency = 8
  let timeout = 15.0
  let longestWaitAfterRefusal = 120.0

  var outlet: Outlet { webhook.outlet }

  func send(_ message: OutgoingMessage) async -> Handover {
    do {
      let status = try await signedPost(of: message).send().status
      if (200..<300).contains(status) { return .accepted }
      let reason = "The receiver answers \(status)."
      return Self.refusals.contains(status) ? .refused(reason) : .unavailable(reason)
    } catch {
      return .unavailable("\(error)")
    }
  }

  private func signedPost(of message: OutgoingMessage) -> Fetch {
    var fetch = Fetch(webhook.url)
    fetch.method = "POST"
    fetch.body = message.body.bytes
    fetch.timeout = Int(timeout)
    fetch.proxy = webhook.proxy
    fetch.caFile = webhook.caFile
    let timestamp = clock.now.seconds
    fetch.headers = [
      "content-type": webhook.format.mediaType, "webhook-id": message.messageID, "webhook-timestamp": "\(timestamp)",
    ]
    if let secret = webhook.secret {
      let signature = hmacSHA256(key: secret, "\(message.messageID).\(timestamp).\(message.body)".bytes)
      fetch.headers.add("webhook-signature", "v1,\(signature.base64)")
    }
    return fetch
  }
}
