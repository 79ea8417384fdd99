import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// A request that has found its route and shown its credential.
package final class RequestContext: Sendable {
  package let http: Request
  /// The values of the `{names}` in the route's path.
  package let parameters: [String: String]
  package let server: ServerContext
  /// The client's address, which behind a trusted proxy is the one that the proxy names.
  package let address: IPAddress
  package let now: Instant
  package let caller: Caller

  package init(_ http: Request, parameters: [String: String], server: ServerContext, address: IPAddress) {
    self.http = http
    self.parameters = parameters
    self.server = server
    self.address = address
    now = server.clock.now
    caller = .anonymous
  }

  /// The same request, once its caller is known.
  package init(_ request: RequestContext, from caller: Caller) {
    self.caller = caller
    http = request.http
    parameters = request.parameters
    server = request.server
    address = request.address
    now = request.now
  }

  package var database: AppDatabase { server.database }
  package var throttle: Throttle { server.throttle }
  package var installation: Installation { server.database.installation }
  package var ids: PublicIDs { installation.ids }
  package var principal: Principal { caller.principal(ids: ids) }

  /// Whether it comes from this machine, and was not passed on by a proxy on it.
  var isLocal: Bool {
    address.isLoopback && http.headers["x-forwarded-for"] == nil && http.headers["forwarded"] == nil
  }

  // MARK: Reading the request

  /// The id that a parameter of the path holds. Anything else is a 404.
  package func id<Subject: PubliclyIdentified>(of subject: Subject.Type, in parameter: String = "id") throws(Problem)
    -> RowID<Subject>
  {
    guard let text = parameters[parameter], let id = ids.parse(text, as: subject) else {
      throw .notFound(Subject.publicIDKind.noun)
    }
    return id
  }

  /// The JSON body. An empty one reads as `{}` if it `mayBeEmpty`.
  package func body(mayBeEmpty: Bool = false, limit: Int? = nil) async throws(Problem) -> Field {
    let bytes = try await http.body.collect(limit: limit ?? server.settings.limits.body)
    if mayBeEmpty, bytes.allSatisfy(\.isBlank) { return Field([:]) }
    // A file that someone saved can be in UTF-16, which starts with a zero or a byte order mark.
    let isUTF16 = bytes.prefix(2).contains { $0 == 0 || $0 >= 0xFE }
    return Field(try JSON(parsing: isUTF16 ? TextDecoder.decode(bytes) : bytes))
  }

  /// The query, which may hold only `names`. A misspelt `dry_run` must not send an alert.
  package func query(_ names: String...) throws(Problem) -> Field {
    try http.query().only(names)
  }

  /// The `language` of a query, or else the browser's first.
  package func language(in query: Field) throws(Problem) -> String? {
    try query["language"].read(Language.tag) ?? browserLanguage
  }

  package var browserLanguage: String? { http.head.browserLanguage }

  package func idempotencyKey(for body: Field) throws(Problem) -> IdempotencyKey? {
    guard let name = http.headers["idempotency-key"] else { return nil }
    return try IdempotencyKey(name, path: http.path, body: body.json)
  }

  /// Counts this request against its caller's rate. What is urgent has an allowance of its own.
  package func takeTurn(isUrgent: Bool = false) throws(Problem) {
    let rules = throttle.rules
    var client: String { isUrgent ? "\(principal.id) urgent" : principal.id }
    switch caller {
    case .anonymous: try throttle.take(isUrgent ? rules.urgentPerAddress : rules.perAddress, from: address)
    case .key(let key) where key.id == nil: return
    case .key, .person: try throttle.take(rules.perCredential, for: client, from: address)
    case .device: try throttle.take(rules.perDevice, for: client, from: address)
    }
  }

  // MARK: Answering

  /// A JSON answer, written as `JSONCoding.answer` describes.
  package func answer(_ value: some Encodable, status: Int = 200) throws -> Response {
    var response = Response(status, json: .null)
    response.body = try JSONCoding.answer(value, ids: ids)
    return response
  }

  /// The answer of a list that always fits on one page.
  package func answer(items: [some Encodable & Sendable]) throws -> Response {
    try answer(ListAnswer(items: items, next: nil))
  }
}

extension RequestHead {
  /// The first language of `Accept-Language`.
  var browserLanguage: String? {
    guard let accepted = headers["accept-language"] else { return nil }
    return Language.tag(accepted.utf8.prefix { $0 != UInt8(ascii: ",") && $0 != UInt8(ascii: ";") }.text)
  }
}
