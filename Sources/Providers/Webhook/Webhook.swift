import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// One entry of `webhooks`: where its events go, and which it wants.
struct Webhook: Sendable {
  enum Format: String, CaseIterable, Sendable {
    case json, slack, teams, cap

    /// The events that can be said in it.
    var kinds: [Announcement.Kind] {
      switch self {
      case .json: Announcement.Kind.allCases
      case .slack, .teams: [.alertSent, .alertCancelled, .helpRequested]
      case .cap: [.alertSent, .alertCancelled]
      }
    }

    var mediaType: String { self == .cap ? "application/cap+xml; charset=utf-8" : "application/json" }
  }

  private static let webhookLimit = 20
  private static let secretPrefix = "whsec_"
  /// Bytes. The Standard Webhooks convention asks for no fewer.
  private static let shortestSecret = 24

  let name: String
  let url: String
  let format: Format
  /// Nil for a service that checks no signature, and whose address is its secret.
  let secret: Bytes?
  /// That of the alerts' words. Nil gives the main text.
  let language: String?
  let proxy: Endpoint?
  let caFile: String?
  private let kinds: [Announcement.Kind]
  private let minPriority: Priority
  /// Nil if it hears the alerts to any audience.
  private let topics: [String]?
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
    try entry.only([
      "name", "url", "secret", "events", "min_priority", "personal", "ca_file", "format", "topics", "language",
    ])
    let address = try entry.required("url")
    let format = try entry["format"]?.choice() ?? Format.json
    self.format = format
    secret = try (format == .json ? entry.required("secret") : entry["secret"]).read(Self.secret)
    language = try entry["language"].read(Language.tag)
    topics = try entry["topics"].read { list throws(Problem) in try Topic.names(list, mayBeEmpty: false) }
    url = try address.string(limit: 2000)
    guard let endpoint = Endpoint(url) else { throw address.refusal("must be an http or https URL.") }
    proxy = settings.proxy?.proxy(for: endpoint)
    caFile = try entry["ca_file"].read(settings.folder.path)
    name = try entry.required("name").string(limit: 64)
    let named = try entry["events"]?.list(limit: 20).map { item throws(Problem) in
      let kind = try item.choice(Announcement.Kind.self)
      guard format.kinds.contains(kind) else { throw item.refusal("cannot be sent in the format \(format.rawValue).") }
      return kind
    }
    kinds = named ?? format.kinds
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
  func wants(_ announcement: Announcement, in transaction: AppTransaction) throws -> Bool {
    guard kinds.contains(announcement.kind), announcement.isNews(in: format) else { return false }
    guard let alert = announcement.alert else { return true }
    guard announcement.kind != .helpRequested else { return alert.revision.priority >= minPriority }
    guard mayRead(alert) else { return false }
    // Whoever has heard of an emergency must hear of its end, which goes out at a lower priority.
    let ended = alert.revision.scope == .reached ? try transaction.history(of: alert).latestWarning() : alert.revision
    guard max(alert.revision.priority, ended.priority) >= minPriority else { return false }
    guard let topics else { return true }
    return try transaction.history(of: alert).audiences().contains { audience in
      audience == .everyone || audience.topics?.contains(where: topics.contains) == true
    }
  }
}
