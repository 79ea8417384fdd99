import TocsinFormats
import TocsinSupport

/// A request as an `async` handler sees it.
package struct Request: Sendable {
  package let head: RequestHead
  package let peer: IPAddress
  package let body: RequestBody

  package var method: String { head.method }
  package var headers: Headers { head.headers }
  package var path: String { head.target.utf8.prefix { $0 != 63 }.text }

  /// The query's parameters as an object of text. One that is given twice is refused, not guessed at.
  package func query() throws(Problem) -> Field { try Self.form(head.target.cut(at: "?")?.after ?? "") }

  /// Reads `a=1&b=2`.
  package static func form(_ text: String) throws(Problem) -> Field {
    var members: [JSON.Member] = []
    var names = Set<String>()
    for pair in text.utf8.split(separator: 38).map(\.text) {
      let parts = pair.cut(at: "=") ?? (pair, "")
      guard let name = percentDecoded(parts.before, plusIsSpace: true),
        let value = percentDecoded(parts.after, plusIsSpace: true)
      else { throw .invalid("The parameter \(parts.before.quoted) is not percent-encoded UTF-8.") }
      guard names.insert(name).inserted else { throw .invalid("The parameter \(name.quoted) is given twice.") }
      members.append(JSON.Member(name, .string(value)))
    }
    return Field(.object(members), isTextual: true)
  }
}

/// An answer from an `async` handler.
package struct Response: Sendable {
  /// Sends one piece, and returns when the client is ready for more. It throws if the client is gone.
  package typealias Writer = @Sendable (Bytes) async throws -> Void

  package var status: Int
  package var headers: Headers
  package var body = Bytes()
  /// Produces a body that is too large to hold.
  package var stream: (@Sendable (Writer) async throws -> Void)?

  package init(_ status: Int = 200, headers: Headers = [:], body: Bytes = []) {
    (self.status, self.headers, self.body) = (status, headers, body)
  }

  package init(_ status: Int = 200, json: JSON) {
    self.init(status, headers: ["content-type": "application/json"], body: json.bytes)
  }

  package init(_ problem: Problem) { self.init(problem.status, headers: problem.headers, body: problem.document.bytes) }

  package init(headers: Headers, stream: @escaping @Sendable (Writer) async throws -> Void) {
    self.init(headers: headers)
    self.stream = stream
  }

  /// For what is public, so that any site's script may read it.
  package var forAnyOrigin: Response {
    var response = self
    response.headers.add("access-control-allow-origin", "*")
    return response
  }

  package static let noContent = Response(204)
}
