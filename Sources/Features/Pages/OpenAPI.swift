// swift-format-ignore-file
extension PagesFeature {
  package static let openAPI = #"""
    tag: {name: Pages, description: "What browsers and screens load."}
    paths:
      /:
        get: {operationId: getHomePage, summary: The latest public alerts, responses: {200: text/html}}
      /alerts/{id}:
        get: {operationId: getAlertPage, summary: A public alert, responses: {200: text/html, 404: text/html}}
      /screen:
        get: {operationId: getScreen, summary: The live alerts on a full screen, responses: {200: text/html}}
      /embed:
        get: {operationId: getBanner, summary: A banner that other sites may frame, responses: {200: text/html}}
      /feed.rss:
        get: {operationId: getRSS, summary: The public feed as RSS 2.0, query: {language: {type: string}}, responses: {200: application/rss+xml}}
      /v1/stream:
        get: {operationId: streamAlerts, summary: "Server-sent events: the live public alerts, and then each change. Every `data` is a Notice", query: {language: {type: string}}, responses: {200: text/event-stream}}
      /v1/console:
        get: {operationId: getConsoleUses, summary: The parts of Tocsin that are in use for the caller's menu, responses: {200: ConsoleUses}}
      /tiles/{z}/{x}/{y}:
        get: {operationId: getTile, summary: A tile of `map.mbtiles`, responses: {200: "image/*"}}
      /console:
        get: {operationId: getConsole, summary: The console for staff and caretakers, responses: {200: text/html}}
      /app:
        get: {operationId: getWebApp, summary: The web app for residents, responses: {200: text/html}}
      /app/manifest:
        get: {operationId: getWebAppManifest, summary: What makes the web app installable, responses: {200: application/manifest+json}}
      /assets/{name}:
        get: {operationId: getAsset, summary: "An icon, a library or the service worker", responses: {200: "*/*"}}
      /assets/{folder}/{name}:
        get: {operationId: getAssetInFolder, summary: A script or a style of the pages, responses: {200: "*/*"}}
    components:
      schemas:
        ConsoleUses: {required: all, properties: {uses: {type: array, items: {type: string}}}}
    """#
}
