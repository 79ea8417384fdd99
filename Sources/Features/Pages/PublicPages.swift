import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// The list of public alerts and the page of each one. They need no script.
struct PublicPages {
  let frame: PageFrame

  var routes: [Route] {
    [
      Route("GET", "/", .newcomer, sharing: Sharing(.feed, by: ["language"], byLanguage: true)) { request in
        let page = try await request.database.read { transaction in
          try AlertsPage(transaction.alerts.feed(), isList: true, at: transaction.now, for: request)
        }
        return try page.response(in: frame)
      },
      Route("GET", "/alerts/{id}", .newcomer, sharing: Sharing(.namedAlert, by: ["language"], byLanguage: true)) {
        request in
        let page = try await request.database.read { transaction in
          let alerts = try Self.shownAlerts(namedBy: request, in: transaction)
          return AlertsPage(alerts, isList: false, at: transaction.now, for: request)
        }
        return try page.response(in: frame)
      },
    ]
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

/// The values of the template `alerts`.
private struct AlertsPage {
  // Bytes of an alert's body.
  private static let headlineLength = 80
  private static let lengthInList = 400
  private static let summaryLength = 300

  private let alerts: [Alert]
  private let isList: Bool
  private let now: Instant
  private let request: RequestContext
  private let language: String?
  private let isLanguageChosen: Bool

  init(_ alerts: [Alert], isList: Bool, at now: Instant, for request: RequestContext) {
    // A link that was mangled on its way must still show the alert.
    let chosenLanguage = try? request.http.query()["language"].read(Language.tag)
    self.alerts = alerts
    self.isList = isList
    self.now = now
    self.request = request
    language = chosenLanguage ?? request.browserLanguage
    isLanguageChosen = chosenLanguage != nil
  }

  private var url: String { request.installation.url + (isList ? "/" : request.http.path) }

  func response(in frame: PageFrame) throws -> Response {
    let items = alerts.map(values)
    let single = isList ? nil : items.first
    let heading = single?["headline"]?.string ?? phrase(isList ? "alerts" : "not_found")
    let isCalm = isList && !alerts.contains { $0.isLive(at: now) }
    let canSubscribe = request.server.state.pageFacts["push"] != nil
    let languages: [JSON] = PhraseBook.languages.map { ["tag": $0, "label": $0.uppercased()] }

    var page: JSON = [
      "title": heading, "heading": heading, "url": url, "alerts": items, "isList": isList, "languages": languages,
    ]
    for key in ["sign_in", "share", "until"] {
      page[key] = phrase(key).json
    }
    page["summary"] = single?["text"]?.string?.cut(to: Self.summaryLength).json
    if isCalm { page["calm"] = phrase("calm").json }
    if canSubscribe { page["subscribe"] = phrase("subscribe").json }
    if isLanguageChosen { page["query"] = "?language=\(language ?? "")".json }
    let status = isList || single != nil ? 200 : 404
    return try frame.page("alerts", status: status, script: "public/main.js", in: language, page, for: request)
  }

  private func values(of alert: Alert) -> JSON {
    let revision = alert.revision
    let text = revision.content.text(for: language)
    let isLive = alert.isLive(at: now)
    let headline = text.title ?? text.body.cut(to: Self.headlineLength)
    let body = isList ? text.body.cut(to: Self.lengthInList) : text.body
    let state = phrase(isLive ? "live" : "ended")
    let showsArea = revision.audience.isLocated && (isLive || !isList)
    return [
      "id": request.ids.text(alert.id), "priority": revision.priority,
      "level": phrase("priority.\(revision.priority.rawValue)"),
      "headline": headline, "text": body, "author": alert.author, "live": isLive, "state": state, "area": showsArea,
      "updated_at": revision.startsAt, "updated": plain(revision.startsAt), "expires_at": revision.expiresAt,
      "expires": plain(revision.expiresAt), "links": shareLinks(for: headline),
    ]
  }

  private func shareLinks(for headline: String) -> [JSON] {
    let message = percentEncoded("\(headline) \(url)")
    let links: KeyValuePairs = [
      "WhatsApp": "https://wa.me/?text=\(message)",
      "Telegram": "https://t.me/share/url?url=\(percentEncoded(url))",
      "SMS": "sms:?body=\(message)",
      phrase("email"): "mailto:?subject=\(percentEncoded(headline))&body=\(message)",
    ]
    return links.map { ["label": $0.key, "href": $0.value] }
  }

  private func phrase(_ key: String) -> String {
    phrases.fill("page.\(key)", in: language)
  }

  /// A time for readers whose browser runs no script.
  private func plain(_ time: Instant) -> String {
    let dateAndMinute = time.description.prefix("2000-01-01T00:00".count)
    return dateAndMinute.replacing("T", with: " ") + " UTC"
  }
}
