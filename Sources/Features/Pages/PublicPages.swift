import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// The pages that show public alerts to anyone. They need no script, except to renew themselves.
struct PublicPages {
  let frame: PageFrame

  var routes: [Route] {
    [
      feedRoute("/") { try $0.list(in: frame) },
      feedRoute("/screen") { try $0.screen(in: frame) },
      feedRoute("/embed") { try $0.banner(in: frame) },
      Route("GET", "/alerts/{id}", .newcomer, sharing: Sharing(.namedAlert, by: ["language"], byLanguage: true)) {
        request in
        let page = try await request.database.read { transaction in
          try AlertsPage(Self.shownAlerts(namedBy: request, in: transaction), at: transaction.now, for: request)
        }
        return try page.single(in: frame)
      },
    ]
  }

  private func feedRoute(_ path: String, draw: @escaping @Sendable (AlertsPage) throws -> Response) -> Route {
    Route("GET", path, .newcomer, sharing: Sharing(.feed, by: ["language"], byLanguage: true)) { request in
      try draw(await request.database.read { try AlertsPage($0.alerts.feed(), at: $0.now, for: request) })
    }
  }

  /// The alert of the path, or none if the public may not read it.
  private static func shownAlerts(namedBy request: RequestContext, in transaction: AppTransaction) throws -> [Alert] {
    do {
      let alert = try transaction.alerts.get(request.id(of: Alert.self))
      return alert.isShown(at: transaction.now) ? [alert] : []
    } catch is Problem {
      return []
    }
  }
}
