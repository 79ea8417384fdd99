import API
import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport
import TocsinWording

extension Node {
  private static let types = [
    "js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8", "svg": "image/svg+xml",
    "png": "image/png",
  ]
  /// Debian's libjs-leaflet.
  private static let leaflet = [
    "leaflet.js": "/usr/share/javascript/leaflet/leaflet.min.js",
    "leaflet.css": "/usr/share/javascript/leaflet/leaflet.css",
  ]
  /// The files whose addresses installed web apps depend on. The first release's scripts and style must stay out of
  /// this list: its service worker answers a 404 with its own copy, and so never mixes two releases.
  private static let fixedAssets = [
    "service-worker.js": "web/app/service-worker.js",
    "icon.png": "web/shared/icon.png",
    "icon.svg": "web/shared/icon.svg",
  ]

  var pageRoutes: [Route] {
    let installed = Self.leaflet.compactMapValues { try? File.contents(of: $0) }
    return [
      Route("GET", "/assets/{name}", .probe) { call in
        let name = call.parameters["name"] ?? ""
        let embedded = Self.fixedAssets[name].flatMap { Templates.all[$0] }
        var response = try Self.asset(embedded ?? installed[name], named: name, for: call)
        if name == "service-worker.js" { response.headers.add("service-worker-allowed", "/app") }
        return response
      },
      Route("GET", "/assets/{folder}/{name}", .probe) { call in
        let folder = call.parameters["folder"] ?? ""
        let name = call.parameters["name"] ?? ""
        let path = folder == "locales" ? "locales/\(name)" : "web/\(folder)/\(name)"
        return try Self.asset(Templates.all[path], named: name, for: call)
      },
      Route("GET", "/console", .probe) { [self] in try scriptedPage("console/main.js", for: $0) },
      Route("GET", "/app", .probe) { [self] call in
        var response = try scriptedPage("app/main.js", for: call)
        // A browser's Cache API refuses an answer with this header. The first release's service worker therefore
        // cannot replace the page that it has kept with one whose scripts it does not have.
        response.headers.add("vary", "*")
        return response
      },
      Route("GET", "/app/manifest", .probe) { [name = configuration.web.name] call in
        let icon: JSON = ["src": "/assets/icon.png", "sizes": "512x512", "type": "image/png"]
        let manifest: JSON = [
          "name": name, "start_url": "/app", "scope": "/", "display": "standalone", "icons": [icon],
        ]
        return call.cacheable(manifest.bytes, type: "application/manifest+json")
      },
      Route("GET", "/", .newcomer) { [self] call in
        try alertsPage(await call.keeper.read { try $0.feed() }, isList: true, for: call)
      },
      Route("GET", "/alerts/{id}", .newcomer) { [self] call in
        let found = try await call.keeper.read { books in
          do { return [try books.alert(call.id(.alert))].filter { $0.isShown(at: books.now) } } catch is Problem {
            return []
          }
        }
        return try alertsPage(found, isList: false, for: call)
      },
    ]
  }

  private static func asset(_ bytes: Bytes?, named name: String, for call: Call) throws -> Response {
    guard let bytes, let type = types[name.cut(at: ".")?.after ?? ""] else { throw Problem.notFound("file") }
    return call.cacheable(bytes, type: type)
  }

  private func scriptedPage(_ script: String, for call: Call) throws -> Response {
    let language = try call.language(in: Field([:]))
    let values: JSON = [
      "title": configuration.web.name, "needs_script": Phrases.fill("page.needs_script", in: language),
      "isApp": script == "app/main.js",
    ]
    return try page("console", script: script, in: language, values)
  }

  /// The web app belongs to the first app that has `webpush`.
  private var pushSettings: JSON? {
    keeper.installation.channels.first { $0.platform == .webpush }.map { channel in
      ["app": channel.app, "key": secrets.withLock { $0.webpush[channel.description]?.publicKey }]
    }
  }

  private func page(_ name: String, status: Int = 200, script: String, in language: String?, _ values: JSON) throws
    -> Response
  {
    let (web, app) = (configuration.web, keeper.installation.apps.first)
    let site: JSON = [
      "name": web.name, "url": configuration.url, "map": web.map, "approval_from": web.approvalFrom, "app": app,
      "geocoder": configuration.care.geocoderURL != nil, "push": pushSettings, "topics": web.topics,
      "emergency_number": web.emergencyNumber, "mail": keeper.installation.canMail,
    ]
    var values = values
    (values["site"], values["name"], values["script"], values["language"]) = (
      site.description.json, web.name.json, script.json, Phrases.language(for: language).json
    )
    return try Response(status, page: Template.page(name, values), imageSource: web.tileSource ?? "")
  }

  private func alertsPage(_ alerts: [Alert], isList: Bool, for call: Call) throws -> Response {
    let query = try call.request.query()
    let language = try call.language(in: query)
    func phrase(_ key: String) -> String { Phrases.fill("page.\(key)", in: language) }
    func plain(_ time: Instant) -> String { time.description.prefix(16).replacing("T", with: " ") + " UTC" }
    let url = configuration.url + (isList ? "/" : call.request.path)
    let items = alerts.map { alert -> JSON in
      let (revision, text, isLive) = (
        alert.revision, alert.revision.content.text(for: language), alert.isLive(at: call.now)
      )
      let headline = text.title ?? text.body.cut(to: 80)
      let message = percentEncoded("\(headline) \(url)")
      let links = [
        ("WhatsApp", "https://wa.me/?text=\(message)"),
        ("Telegram", "https://t.me/share/url?url=\(percentEncoded(url))"),
        ("SMS", "sms:?body=\(message)"),
        (phrase("email"), "mailto:?subject=\(percentEncoded(headline))&body=\(message)"),
      ]
      return [
        "id": call.ids.text(.alert, alert.id), "priority": revision.priority,
        "level": phrase("priority.\(revision.priority.rawValue)"),
        "headline": headline, "text": isList ? text.body.cut(to: 400) : text.body, "author": alert.author,
        "live": isLive,
        "state": phrase(isLive ? "live" : "ended"), "area": revision.audience.isLocated && (isLive || !isList),
        "updated_at": revision.startsAt, "updated": plain(revision.startsAt), "expires_at": revision.expiresAt,
        "expires": plain(revision.expiresAt), "links": links.map { ["label": $0, "href": $1] as JSON },
      ]
    }
    let heading = isList ? phrase("alerts") : items.first?["headline"]?.string ?? phrase("not_found")
    let isCalm = isList && !alerts.contains { $0.isLive(at: call.now) }
    return try page(
      "alerts", status: isList || !alerts.isEmpty ? 200 : 404, script: "public/main.js", in: language,
      [
        "title": heading, "heading": heading, "url": url, "alerts": items, "isList": isList,
        "calm": isCalm ? phrase("calm") : nil,
        "summary": isList ? nil : items.first?["text"]?.string?.cut(to: 300), "sign_in": phrase("sign_in"),
        "share": phrase("share"), "subscribe": pushSettings.map { _ in phrase("subscribe") },
        "until": phrase("until"), "query": query["language"].map { _ in "?language=\(language ?? "")" },
        "languages": ["en", "es", "ca"].map { ["tag": $0, "label": $0.uppercased()] as JSON },
      ])
  }
}
