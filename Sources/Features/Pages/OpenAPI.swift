// swift-format-ignore-file
extension PagesFeature {
  package static let openAPI = #"""
    paths:
      /:
        get: {operationId: getHomePage, summary: The latest public alerts, responses: {200: {description: HTML.}}}
      /alerts/{id}:
        get: {operationId: getAlertPage, summary: A public alert, responses: {200: {description: HTML.}}}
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
