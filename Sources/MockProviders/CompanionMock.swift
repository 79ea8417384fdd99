import TocsinFormats
import TocsinSupport

/// A mock with a port of its own, which is read and steered through the routes of `MockAPNs`.
package protocol CompanionMock: Sendable {
  /// Its routes are under `/mock/<name>/`.
  var name: String { get }

  /// Serves one of its routes, such as `GET` and `letters`. Returns nil for an answer with no content.
  func control(_ method: String, _ resource: String, body: Bytes) async throws(Problem) -> JSON?

  func stop() async
}

extension Problem {
  static func noSuchRoute(use routes: String) -> Problem {
    Problem(status: 404, code: "no_such_route", "Use \(routes).")
  }
}
