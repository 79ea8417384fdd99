import Alerts
import People
import TocsinFormats
import TocsinNetworking
import TocsinSupport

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
    try page(names, of: "")
  }

  /// - Parameter variant: Tells apart the lists of one route whose cursors count different things.
  package func page(_ names: [String], of variant: String) throws(Problem) -> Page {
    var path = request.path
    if let own = caller.signIn { path.replace("/people/me/", with: "/people/\(ids.text(.person, own.person.id))/") }
    return try Page(request.query().only(names + ["limit", "cursor"]), list: path + variant, ids: ids)
  }

  /// Counts this request against its caller's rate. Urgent alerts have an allowance of their own.
  package func takeTurn(isUrgent: Bool = false) throws(Problem) {
    switch caller {
    case .anonymous: try throttle.take(.address, from: address)
    case .key(let key) where key.row == 0: return
    case .key, .person: try throttle.take(.credential, for: actor.id + (isUrgent ? " urgent" : ""), from: address)
    case .device: try throttle.take(.device, for: actor.id + (isUrgent ? " urgent" : ""), from: address)
    }
  }

  package func idempotencyKey(for body: Field) throws(Problem) -> IdempotencyKey? {
    guard let name = request.headers["idempotency-key"] else { return nil }
    return try IdempotencyKey(name, path: request.path, body: body.json)
  }
}
