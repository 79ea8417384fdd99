import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport
import TocsinWording

/// The console and the web app, which their scripts draw.
struct ScriptedPages {
  let site: Site

  var routes: [Route] {
    [
      Route("GET", "/console", .probe) { try page(script: "console/main.js", isApp: false, for: $0) },
      Route("GET", "/app", .probe) { request in
        var response = try page(script: "app/main.js", isApp: true, for: request)
        // A browser's Cache API refuses an answer with this header. The first release's service worker therefore
        // cannot replace the page that it has kept with one whose scripts it does not have.
        response.headers.add("vary", "*")
        return response
      },
      Route("GET", "/app/manifest", .probe) { request in
        let icon: JSON = ["src": "/assets/icon.png", "sizes": "512x512", "type": "image/png"]
        let manifest: JSON = [
          "name": site.name, "start_url": "/app", "scope": "/", "display": "standalone", "icons": [icon],
        ]
        return request.cacheable(manifest.bytes, type: "application/manifest+json")
      },
    ]
  }

  private func page(script: String, isApp: Bool, for request: RequestContext) throws -> Response {
    let language = request.browserLanguage
    let values: JSON = [
      "title": site.name, "needs_script": phrases.fill("page.needs_script", in: language), "isApp": isApp,
    ]
    return try site.page("console", script: script, in: language, values, for: request)
  }
}
