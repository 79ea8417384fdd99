import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// One entry of `webhooks`: where its events go, and which it wants.
struct Webhook: Sendable {
  private static let webhookLimit = 20
  private static let secretPrefix = "whsec_"
  /// Bytes. The Standard Webhooks convention asks for no fewer.
  private static let shortestSecret = 24

  let name: String
  let url: String
  let secret: Bytes
  let proxy: Endpoint?
  let caFile: String?
  private let kinds: [Announcement.Kind]
  private let minPriority: Priority
  /// Whether it hears the alerts that are otherwise for their recipients alone. It never hears a private message.
  private let hearsPersonal: Bool

  static func all(in settings: Settings) throws(Problem) -> [Webhook] {
    var webhooks: [Webhook] = []
    for entry in try settings.root["webhooks"]?.list(limit: webhookLimit, mayBeEmpty: true) ?? [] {
      let webhook = try Webhook(entry, in: settings)
      if webhooks.contains(where: { $0.name == webhook.name }) { throw entry.refusal("repeats a `name`.") }
      webhooks.append(webhook)
    }
    return webhooks
  }

  private init(_ entry: Field, in settings: Settings) throws(Problem) {
    try entry.only(["name", "url", "secret", "events", "min_priority", "personal", "ca_file"])
    let address = try entry.required("url")
    secret = try Self.secret(entry.required("secret"))
    url = try address.string(limit: 2000)
    guard let endpoint = Endpoint(url) else { throw address.refusal("must be an http or https URL.") }
    proxy = settings.proxy?.proxy(for: endpoint)
    caFile = try entry["ca_file"].read(settings.folder.path)
    name = try entry.required("name").string(limit: 64)
    let named = try entry["events"]?.list(limit: 20).map { item throws(Problem) in
      try item.choice(Announcement.Kind.self)
    }
    kinds = named ?? Announcement.Kind.allCases
    minPriority = try entry["min_priority"].read(Priority.init) ?? .background
    hearsPersonal = try entry["personal"]?.bool() ?? false
  }

  private static func secret(_ field: Field) throws(Problem) -> Bytes {
    let text = try field.string(limit: 200)
    guard text.hasPrefix(secretPrefix), let secret = Bytes(base64: text.dropFirst(secretPrefix.count)),
      secret.count >= shortestSecret
    else {
      throw field.refusal("must be whsec_ and then 24 or more bytes in base64. `openssl rand -base64 32` makes them.")
    }
    return secret
  }

  var outlet: Outlet { Outlet(name: "webhook " + name) }

  func mayRead(_ alert: Alert) -> Bool { !alert.isPersonal || (hearsPersonal && !alert.isPrivateMessage) }

  /// It hears of a call for help even if it may not read the alert that carries it.
  func wants(_ announcement: Announcement) -> Bool {
    guard kinds.contains(announcement.kind) else { return false }
    guard let alert = announcement.alert else { return true }
    guard alert.revision.priority >= minPriority else { return false }
    return mayRead(alert) || announcement.kind == .helpRequested
  }
}
