import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// The console and the web app, which their scripts draw.
struct ScriptedPages {
  /// The pages hold the key for Web Push, which a reload can change.
  private static let sharing = Sharing(.unknown, byLanguage: true)

  let frame: PageFrame

  var routes: [Route] {
    [
      Route("GET", "/console", .probe, sharing: Self.sharing) {
        try page(script: "console/main.js", isApp: false, for: $0)
      },
      Route("GET", "/app", .probe, sharing: Self.sharing) { request in
        var response = try page(script: "app/main.js", isApp: true, for: request)
        // A browser's Cache API refuses an answer with this header. The first release's service worker therefore
        // cannot replace the page that it has kept with one whose scripts it does not have.
        response.headers.add("vary", "*")
        return response
      },
      Route("GET", "/v1/console", .person) { request in
        guard let person = request.caller.signIn?.person else { throw Problem.notFound("person") }
        let uses = try await request.database.read { try $0.uses(for: person) }
        return Response(json: ["uses": uses])
      },
      Route("GET", "/app/manifest", .probe, sharing: Sharing(.fixed)) { _ in
        let icon: JSON = ["src": "/assets/icon.png", "sizes": "512x512", "type": "image/png"]
        let manifest: JSON = [
          "name": frame.name, "start_url": "/app", "scope": "/", "display": "standalone", "icons": [icon],
        ]
        return Response(headers: ["content-type": "application/manifest+json"], body: manifest.bytes)
      },
    ]
  }

  private func page(script: String, isApp: Bool, for request: RequestContext) throws -> Response {
    let language = request.browserLanguage
    let values: JSON = [
      "title": frame.name, "needs_script": phrases.fill("page.needs_script", in: language), "isApp": isApp,
    ]
    return try frame.page("console", script: script, in: language, values, for: request)
  }
}
