import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// Fills the templates that show public alerts.
struct AlertsPage {
  // Bytes of an alert's body.
  private static let headlineLength = 80
  private static let lengthInList = 400
  private static let summaryLength = 300
  /// More alerts would not fit on a screen or in a banner.
  private static let mostPressing = 3
  /// More languages would make the letters on a screen too small.
  private static let mostLanguagesOnScreen = 3

  private let alerts: [Alert]
  private let now: Instant
  private let request: RequestContext
  private let language: String?
  private let isLanguageChosen: Bool

  init(_ alerts: [Alert], at now: Instant, for request: RequestContext) {
    // A link that was mangled on its way must still show the alert.
    let chosenLanguage = try? request.http.query()["language"].read(Language.tag)
    self.alerts = alerts
    self.now = now
    self.request = request
    language = chosenLanguage ?? request.browserLanguage
    isLanguageChosen = chosenLanguage != nil
  }

  private var url: String { request.installation.url + request.http.path }

  /// Those that are in force, and those whose end is still news.
  private var pressing: [Alert] {
    alerts.filter { $0.isLive(at: now) || ($0.revision.priority.isUrgent && $0.hasJustEnded(at: now)) }
  }

  // MARK: The pages

  func list(in frame: PageFrame) throws -> Response {
    var page = siteValues(heading: phrase("alerts"))
    page["isList"] = true.json
    page["alerts"] = alerts.map { values(of: $0, isWhole: false) }.json
    return try frame.page("alerts", script: "public/main.js", in: language, page, for: request)
  }

  func single(in frame: PageFrame) throws -> Response {
    let item = alerts.first.map { values(of: $0, isWhole: true) }
    var page = siteValues(heading: item?["headline"]?.string ?? phrase("not_found"))
    page["calm"] = nil
    page["alerts"] = item.map { [$0].json }
    page["summary"] = item?["text"]?.string?.cut(to: Self.summaryLength).json
    return try frame.page(
      "alerts", status: item == nil ? 404 : 200, script: "public/main.js", in: language, page, for: request)
  }

  /// A lobby has readers of every language, so a screen shows the translations too, unless its address names one.
  func screen(in frame: PageFrame) throws -> Response {
    var page = pressingValues(title: frame.name) { alert in
      var item = values(of: alert, isWhole: true)
      if !isLanguageChosen, pressing.count == 1 { item["translations"] = otherWordings(of: alert).json }
      return item
    }
    page["isScreen"] = true.json
    return try frame.page("screen", script: "public/screen.js", in: language, page, for: request)
  }

  func banner(in frame: PageFrame) throws -> Response {
    let page = pressingValues(title: frame.name) { values(of: $0, isWhole: false) }
    return try frame.page("embed", script: "public/embed.js", in: language, page, mayBeFramed: true, for: request)
  }

  // MARK: Values

  private func commonValues(title: String) -> JSON {
    var page: JSON = ["title": title, "lost": phrase("lost"), "until": phrase("until")]
    let isCalm = !pressing.contains { $0.isLive(at: now) || $0.lacksAllClear(at: now) }
    if isCalm { page["calm"] = phrase("calm").json }
    if isLanguageChosen { page["query"] = "?language=\(language ?? "")".json }
    return page
  }

  private func siteValues(heading: String) -> JSON {
    let languages: [JSON] = PhraseBook.languages.map { ["tag": $0, "label": $0.uppercased()] }
    var page = commonValues(title: heading)
    page["heading"] = heading.json
    page["url"] = url.json
    page["languages"] = languages.json
    page["sign_in"] = phrase("sign_in").json
    page["share"] = phrase("share").json
    if request.server.state.pageFacts["push"] != nil { page["subscribe"] = phrase("subscribe").json }
    return page
  }

  /// An emergency that has just ended goes before a routine alert that is in force.
  private func pressingValues(title: String, item: (Alert) -> JSON) -> JSON {
    let ordered = pressing.filter(\.revision.priority.isUrgent) + pressing.filter { !$0.revision.priority.isUrgent }
    var page = commonValues(title: title)
    page["isDisplay"] = true.json
    page["alerts"] = ordered.prefix(Self.mostPressing).map(item).json
    let further = ordered.count - Self.mostPressing
    if further > 0 { page["more"] = phrases.fill("page.more", in: language, ["count": String(further)]).json }
    return page
  }

  private func values(of alert: Alert, isWhole: Bool) -> JSON {
    let revision = alert.revision
    let text = revision.content.text(for: language)
    let standing = PublicStanding(of: alert, at: now)
    let headline = text.title ?? text.body.cut(to: Self.headlineLength)
    let showsArea = revision.audience.isLocated && (standing == .live || isWhole)
    return [
      "id": request.ids.text(alert.id), "priority": revision.priority,
      "level": phrase("priority.\(revision.priority.rawValue)"), "headline": headline,
      "text": isWhole ? text.body : text.body.cut(to: Self.lengthInList), "author": alert.latestAuthor,
      "live": standing == .live, "standing": standing.rawValue, "state": phrase(standing.rawValue),
      "doubt": alert.lacksAllClear(at: now) ? phrase("no_all_clear") : nil, "area": showsArea,
      "place": revision.placeName, "updated_at": revision.startsAt, "updated": plain(revision.startsAt),
      "expires_at": revision.expiresAt, "expires": plain(revision.expiresAt), "links": shareLinks(for: headline),
      "own_link": revision.content.url,
    ]
  }

  private func otherWordings(of alert: Alert) -> [JSON] {
    let content = alert.revision.content
    var shown = [content.unmarkedText(for: language)]
    var wordings: [JSON] = []
    for tag in [nil] + content.translations.keys.sorted().map(Optional.init) {
      guard !shown.contains(content.unmarkedText(for: tag)), shown.count < Self.mostLanguagesOnScreen else { continue }
      shown.append(content.unmarkedText(for: tag))
      let text = content.text(for: tag)
      wordings.append(["tag": tag ?? "", "headline": text.title ?? "", "text": text.body])
    }
    return wordings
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
