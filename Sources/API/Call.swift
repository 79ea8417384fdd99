import Alerts
import Formats
import Networking
import People
import Support

/// A request that has found its route and shown its credential.
package struct Call: Sendable {
  package let request: Request
  package let parameters: [String: String]
  package let venue: Venue
  /// The client's address, which behind a trusted proxy is the one that the proxy names.
  package let address: IPAddress
  package let now: Instant
  package var caller = Caller.anonymous
  package init(_ request: Request, parameters: [String: String], venue: Venue, address: IPAddress, now: Instant) {
    (self.request, self.parameters, self.venue, self.address, self.now) = (request, parameters, venue, address, now)
  }

  package var keeper: Bookkeeper { venue.keeper }
  package var throttle: Throttle { venue.throttle }

  package var installation: Installation { keeper.installation }
  package var ids: PublicIDs { keeper.installation.ids }

  /// From this machine, and not passed on by a proxy on it.
  var isLocal: Bool {
    address.isLoopback && request.headers["x-forwarded-for"] == nil && request.headers["forwarded"] == nil
  }

  package var actor: Actor {
    switch caller {
    case .key(let key): key.actor
    case .person(let own):
      Actor(
        id: "person:\(ids.text(.person, own.person.id))", name: own.person.name,
        maxPriority: own.person.grant.maxPriority)
    case .device(let device):
      Actor(id: "device:\(ids.text(.device, device.id))", name: "device", maxPriority: .background)
    case .anonymous: Actor(id: "anonymous", name: "anonymous", maxPriority: .background)
    }
  }

  /// The row that a parameter of the path names.
  package func id(_ kind: PublicIDs.Kind, _ name: String = "id") throws(Problem) -> Int64 {
    guard let row = parameters[name].flatMap({ ids.row(kind, $0) }) else { throw .notFound("\(kind)") }
    return row
  }

  /// The JSON body. An empty one reads as `{}` if it `mayBeEmpty`.
  package func body(mayBeEmpty: Bool = false, limit: Int? = nil) async throws(Problem) -> Field {
    let bytes = try await request.body.collect(limit: limit ?? venue.bodyLimit)
    if mayBeEmpty, bytes.allSatisfy(\.isBlank) { return Field([:]) }
    // A file that someone saved can be in any encoding, and a request's own JSON is UTF-8.
    let isUTF16 = bytes.prefix(2).contains { $0 == 0 || $0 >= 0xFE }
    return Field(try JSON(parsing: isUTF16 ? TextDecoder.decode(bytes) : bytes))
  }

  /// The `language` of a query, or else the browser's first.
  package func language(in query: Field) throws(Problem) -> String? {
    try query["language"].read(Language.tag)
      ?? request.headers["accept-language"].flatMap { Language.tag(String($0.prefix { $0 != "," && $0 != ";" })) }
  }

  /// The query, which may hold only `names`. A misspelt `dry_run` must not send an alert.
  package func query(_ names: String...) throws(Problem) -> Field { try request.query().only(names) }

  /// The query of a list: `limit`, `cursor` and `names`.
  package func page(_ names: String...) throws(Problem) -> Page {
    try Page(request.query().only(names + ["limit", "cursor"]), ids: ids)
  }

  /// Counts this request against its caller's rate. Urgent alerts have an allowance of their own.
  package func takeTurn(isUrgent: Bool = false) throws(Problem) {
    switch caller {
    case .anonymous: try throttle.take(.address, from: address)
    case .key(let key) where key.row == 0: return
    case .key, .person: try throttle.take(.credential, for: actor.id + (isUrgent ? " urgent" : ""), from: address)
    case .device: try throttle.take(.device, for: actor.id, from: address)
    }
  }

  package func idempotencyKey(for body: Field) throws(Problem) -> IdempotencyKey? {
    guard let name = request.headers["idempotency-key"] else { return nil }
    return try IdempotencyKey(name, path: request.path, body: body.json)
  }
}

/// Which part of a list is wanted.
package struct Page: Sendable {
  package let query: Field
  package let limit: Int
  private let position: Int64?
  private let ids: PublicIDs

  init(_ query: Field, ids: PublicIDs) throws(Problem) {
    (self.query, self.ids, limit) = (query, ids, try query["limit"]?.int(1...1000) ?? 100)
    position = try query["cursor"].read { field throws(Problem) in
      guard let row = field.json.string.flatMap({ ids.row(.cursor, $0) }) else {
        throw field.refusal("must be the `next` of an earlier page.")
      }
      return row
    }
  }

  /// For lists that rise, and for lists that fall.
  package var after: Int64 { position ?? 0 }
  package var before: Int64 { position ?? .max }

  package func answer(_ items: [JSON], next: Int64?) -> JSON {
    ["items": items, "next": next.map { ids.text(.cursor, $0) }]
  }

  /// For up to `limit + 1` items of a list whose cursor is a count.
  package func answer(counted items: [JSON]) -> JSON {
    answer(Array(items.prefix(limit)), next: items.count > limit ? after + Int64(limit) : nil)
  }

  /// For up to `limit + 1` rows, where the last one only shows that there is more.
  package func answer<Item>(_ rows: [Item], position: (Item) -> Int64, view: (Item) throws -> JSON) rethrows -> JSON {
    answer(try rows.prefix(limit).map(view), next: rows.count > limit ? position(rows[limit - 1]) : nil)
  }
}
