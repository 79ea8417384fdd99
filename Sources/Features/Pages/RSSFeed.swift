import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// The public feed as RSS 2.0.
struct RSSFeed: Sendable {
  let name: String

  var route: Route {
    Route("GET", "/feed.rss", .anyone, sharing: Sharing(.feed, by: ["language"], byLanguage: true)) { request in
      let language = try request.language(in: request.http.query())
      let body = try await request.database.read { try document(in: language, from: $0).document }
      return Response(headers: ["content-type": "application/rss+xml; charset=utf-8"], body: body).forAnyOrigin
    }
  }

  private func document(in language: String?, from transaction: AppTransaction) throws -> Element {
    let head = [
      Element("title", name),
      Element("link", transaction.installation.url + "/"),
      Element("description", phrases.fill("page.alerts", in: language)),
      // Minutes for which a reader may keep the feed.
      Element("ttl", "1"),
    ]
    let items = try transaction.alerts.feed().map { try item(for: $0, in: language, from: transaction) }
    return Element("rss", "", [Element("channel", "", head + items)], attributes: ["version": "2.0"])
  }

  /// An update is a new item to a feed reader, and a mere repeat is not.
  private func item(for alert: Alert, in language: String?, from transaction: AppTransaction) throws -> Element {
    let id = transaction.ids.text(alert.id)
    let text = alert.revision.content.text(for: language)
    let wording = try transaction.alerts.wording(of: alert)
    let standing = PublicStanding(of: alert, at: transaction.now)
    let state = phrases.fill("page.\(standing.rawValue)", in: language)
    let hasLapsed = standing == .expired || standing == .withdrawn
    let doubt = alert.lacksAllClear(at: transaction.now) ? phrases.fill("page.no_all_clear", in: language) + "\n" : ""
    let fields = [
      Element("title", hasLapsed ? "\(state): \(text.heading)" : text.heading),
      Element("link", "\(transaction.installation.url)/alerts/\(id)"),
      // Feed readers take a description for HTML.
      Element("description", Markup.escaped(doubt + text.body).replacing("\n", with: "<br>")),
      Element("category", state),
      Element("guid", "\(id).\(wording.number)", attributes: ["isPermaLink": "false"]),
      Element("pubDate", httpDate(wording.startsAt)),
    ]
    return Element("item", "", fields)
  }
}
