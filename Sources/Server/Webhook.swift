import Alerts
import Cryptography
import Database
import Formats
import Networking
import Outbound
import Support

/// One entry of `webhooks`, and the job that posts its events by the Standard Webhooks convention.
struct Webhook: Sendable {
  private struct Message: Sendable {
    let row: Int64, id: String, body: String, tries: Int
  }

  private static let atOnce = 8

  private(set) var listener: Listener
  private let url: String, secret: Bytes
  private let proxy: Endpoint?, caFile: String?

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

  private func due(in books: Books) -> SQL {
    "FROM announcements WHERE webhook = \(listener.name) AND due_at <= \(books.now) AND expires_at > \(books.now)"
  }

  /// Runs until it is cancelled.
  func run(_ keeper: Bookkeeper, clock: any Clock) async {
    while !Task.isCancelled {
      let pause = (try? await postSome(keeper, clock: clock)) ?? 1
      if pause > 0 { try? await Task.sleep(for: .seconds(pause)) }
    }
  }

  /// Returns the seconds to wait before the next.
  private func postSome(_ keeper: Bookkeeper, clock: any Clock) async throws -> Double {
    guard try await keeper.read(.normal, { try $0.db.exists("SELECT 1 \(due(in: $0))") }) else { return 0.25 }
    // A message whose node dies is due again in half a minute.
    let messages = try await keeper.write { books in
      let rows = try books.db.numbers(
        "SELECT id \(due(in: books)) ORDER BY priority DESC, id LIMIT \(Self.atOnce) {skip locked}")
      return try books.db.all(
        "UPDATE announcements SET due_at = \(books.now + 30) WHERE id \(in: rows) RETURNING id, message_id, body, tries"
      ) { Message(row: $0.int64(0), id: $0.text(1), body: $0.text(2), tries: $0.int(3)) }
    }
    var hasWorked = false
    for task in messages.map({ message in
      Task { try await settle(message, error: post(message, at: clock.now), keeper) }
    }) {
      hasWorked = try await task.value || hasWorked
    }
    return hasWorked ? 0 : 1
  }

  private func post(_ message: Message, at now: Instant) async -> String? {
    let signature = hmacSHA256(key: secret, "\(message.id).\(now.seconds).\(message.body)".bytes)
    var fetch = Fetch(url)
    (fetch.method, fetch.body, fetch.timeout, fetch.proxy, fetch.caFile) = (
      "POST", message.body.bytes, 15, proxy, caFile
    )
    fetch.headers = [
      "content-type": "application/json", "webhook-id": message.id, "webhook-timestamp": "\(now.seconds)",
      "webhook-signature": "v1,\(signature.base64)",
    ]
    do {
      let status = try await fetch.send().status
      return (200..<300).contains(status) ? nil : "The receiver answers \(status)."
    } catch { return "\(error)" }
  }

  private func settle(_ message: Message, error: String?, _ keeper: Bookkeeper) async throws -> Bool {
    let wait = min(120, Double(2 << min(message.tries, 10))) * .random(in: 0.5...1)
    try await keeper.write { books in
      try books.db.run(
        error == nil
          ? "DELETE FROM announcements WHERE id = \(message.row)"
          : "UPDATE announcements SET tries = tries + 1, error = \(error), due_at = \(books.now + wait) WHERE id = \(message.row)"
      )
    }
    return error == nil
  }

  func status(in books: Books) throws -> JSON {
    try books.db.first("SELECT COUNT(*), MAX(error) FROM announcements WHERE webhook = \(listener.name)") {
      [
        "name": listener.name, "state": $0.isNull(1) ? "ok" : "failing", "waiting": $0.int(0),
        "error": $0.optional(1, $0.text),
      ]
    } ?? .null
  }

  @Sendable static func prune(_ books: Books) throws -> Bool {
    try books.db.run(
      "DELETE FROM announcements WHERE id IN (SELECT id FROM announcements WHERE expires_at <= \(books.now) LIMIT 1000)"
    ) > 0
  }
}
