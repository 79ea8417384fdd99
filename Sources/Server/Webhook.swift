import Alerts
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// One entry of `webhooks`.
struct Webhook: Sendable {
  private(set) var listener: Listener
  fileprivate let url: String, secret: Bytes
  fileprivate let proxy: Endpoint?, caFile: String?

  static func all(in field: Field?, folder: Folder, proxy: ProxyRule?) throws(Problem) -> [Webhook] {
    var hooks: [Webhook] = []
    for entry in try field?.list(limit: 20, mayBeEmpty: true) ?? [] {
      let hook = try Webhook(entry, folder: folder, proxy: proxy)
      if hooks.contains(where: { $0.listener.name == hook.listener.name }) { throw entry.refusal("repeats a `name`.") }
      hooks.append(hook)
    }
    return hooks
  }

  private init(_ field: Field, folder: Folder, proxy: ProxyRule?) throws(Problem) {
    try field.only(["name", "url", "secret", "events", "min_priority", "personal", "ca_file"])
    let (address, key) = try (field.required("url"), field.required("secret"))
    let text = try key.string(limit: 200)
    guard text.hasPrefix("whsec_"), let secret = Bytes(base64: text.dropFirst(6)), secret.count >= 24 else {
      throw key.refusal("must be whsec_ and then 24 or more bytes in base64. `openssl rand -base64 32` makes them.")
    }
    url = try address.string(limit: 2000)
    guard let endpoint = Endpoint(url) else { throw address.refusal("must be an http or https URL.") }
    (self.secret, self.proxy, caFile) = (secret, proxy?.proxy(for: endpoint), try field["ca_file"].read(folder.path))
    listener = Listener(name: try field.required("name").string(limit: 64))
    listener.events =
      try field["events"]?.list(limit: 20).map { item throws(Problem) in try item.choice() } ?? listener.events
    listener.minPriority = try field["min_priority"].read(Priority.init) ?? .background
    listener.hearsPersonal = try field["personal"]?.bool() ?? false
  }

  var outlet: Outlet { .webhook(named: listener.name) }
}

/// Posts a webhook's events by the Standard Webhooks convention.
struct WebhookTransport: OutletTransport {
  /// The answers that blame one event, and not the receiver or its set-up.
  private static let refusals = [400, 413, 415, 422]

  let webhook: Webhook
  let clock: any TimeSource
  let concurrency = 8
  let timeout = 15.0

  var outlet: Outlet { webhook.outlet }

  func send(_ message: OutgoingMessage) async -> Handover {
    let timestamp = clock.now.seconds
    let signature = hmacSHA256(key: webhook.secret, "\(message.messageID).\(timestamp).\(message.body)".bytes)
    var fetch = Fetch(webhook.url)
    fetch.method = "POST"
    fetch.body = message.body.bytes
    fetch.timeout = Int(timeout)
    fetch.proxy = webhook.proxy
    fetch.caFile = webhook.caFile
    fetch.headers = [
      "content-type": "application/json", "webhook-id": message.messageID, "webhook-timestamp": "\(timestamp)",
      "webhook-signature": "v1,\(signature.base64)",
    ]
    do {
      let status = try await fetch.send().status
      guard !(200..<300).contains(status) else { return .accepted }
      let reason = "The receiver answers \(status)."
      return Self.refusals.contains(status) ? .refused(reason) : .unavailable(reason)
    } catch {
      return .unavailable("\(error)")
    }
  }
}
