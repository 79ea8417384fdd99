import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinSupport

/// Gives a page the key that it subscribes its browser with.
enum PublicKeyRoute {
  static let route = Route("GET", "/v1/web-push-key", .anyone, handler: show)

  /// The name under which an app's loaded key is among the server's `pageFacts`.
  static func factName(of app: String) -> String { "push_key/\(app)" }

  private struct Answer: Encodable {
    let app: String
    let key: String
  }

  private static func show(_ request: RequestContext) async throws -> Response {
    let app = try request.installation.channel(for: .webpush, in: request.query("app")).app
    guard let key = request.server.state.pageFacts[factName(of: app)]?.string else { throw Problem.notFound("key") }
    return try request.answer(Answer(app: app, key: key)).forAnyOrigin
  }
}
