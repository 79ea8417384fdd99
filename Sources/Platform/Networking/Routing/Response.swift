import TocsinFormats
import TocsinSupport

/// An answer from an `async` handler.
package struct Response: Sendable {
  /// Sends one piece, and returns when the client is ready for more. It throws if the client is gone.
  package typealias Writer = @Sendable (Bytes) async throws -> Void

  package static let noContent = Response(204)

  package var status: Int
  package var headers: Headers
  package var body = Bytes()
  /// Produces a body that is too large to hold.
  package var stream: (@Sendable (Writer) async throws -> Void)?

  package init(_ status: Int = 200, headers: Headers = [:], body: Bytes = []) {
    self.status = status
    self.headers = headers
    self.body = body
  }

  package init(_ status: Int = 200, json: JSON) {
    self.init(status, headers: ["content-type": "application/json"], body: json.bytes)
  }

  package init(_ problem: Problem) {
    self.init(problem.status, headers: problem.headers, body: problem.document.bytes)
  }

  package init(headers: Headers, stream: @escaping @Sendable (Writer) async throws -> Void) {
    self.init(headers: headers)
    self.stream = stream
  }

  /// The same answer with leave for any site's script to read it. Use it only for what is public.
  package var forAnyOrigin: Response {
    var response = self
    response.headers.add("access-control-allow-origin", "*")
    return response
  }
}
