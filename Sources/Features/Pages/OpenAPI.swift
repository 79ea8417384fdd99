// swift-format-ignore-file
extension PagesFeature {
  package static let openAPI = #"""
    paths:
      /:
        get: {operationId: getHomePage, summary: The latest public alerts, responses: {200: {description: HTML.}}}
      /alerts/{id}:
        get: {operationId: getAlertPage, summary: A public alert, responses: {200: {description: HTML.}}}
      /screen:
        get: {operationId: getScreen, summary: The live alerts on a full screen, responses: {200: {description: HTML.}}}
      /embed:
        get: {operationId: getBanner, summary: A banner that other sites may frame, responses: {200: {description: HTML.}}}
      /feed.rss:
        get: {operationId: getRSS, summary: The public feed as RSS 2.0, query: {language: {type: string}}, responses: {200: {description: XML.}}}
      /v1/stream:
        get: {operationId: streamAlerts, summary: "Server-sent events: the live public alerts, and then each change", query: {language: {type: string}}, responses: {200: {description: A stream whose every `data` is a Notice.}}}
      /v1/console:
        get: {operationId: getConsoleUses, summary: The parts of Tocsin that are in use for the caller's menu, responses: {200: {description: "`uses` is a list of names."}}}
      /tiles/{z}/{x}/{y}:
        get: {operationId: getTile, summary: A tile of `map.mbtiles`, responses: {200: {description: The image.}}}
      /console:
        get: {operationId: getConsole, summary: The console for staff and caretakers, responses: {200: {description: HTML.}}}
      /app:
        get: {operationId: getWebApp, summary: The web app for residents, responses: {200: {description: HTML.}}}
      /app/manifest:
        get: {operationId: getWebAppManifest, summary: What makes the web app installable, responses: {200: {description: JSON.}}}
      /assets/{name}:
        get: {operationId: getAsset, summary: "An icon, a library or the service worker", responses: {200: {description: The file.}}}
      /assets/{folder}/{name}:
        get: {operationId: getAssetInFolder, summary: A script or a style of the pages, responses: {200: {description: The file.}}}
    """#
}
