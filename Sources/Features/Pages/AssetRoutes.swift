import TocsinFeatureKit
import TocsinNetworking
import TocsinSupport
import TocsinWording

/// Scripts, styles and images.
struct AssetRoutes {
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

  private let installedFiles = leaflet.compactMapValues { try? File.contents(of: $0) }

  var all: [Route] {
    [
      Route("GET", "/assets/{name}", .probe, sharing: Sharing(.fixed), handler: fixedAsset),
      Route("GET", "/assets/{folder}/{name}", .probe, sharing: Sharing(.fixed), handler: assetInFolder),
    ]
  }

  @Sendable private func fixedAsset(_ request: RequestContext) throws -> Response {
    let name = request.parameters["name"] ?? ""
    let embedded = Self.fixedAssets[name].flatMap { Templates.all[$0] }
    var response = try answer(embedded ?? installedFiles[name], named: name)
    if name == "service-worker.js" { response.headers.add("service-worker-allowed", "/app") }
    return response
  }

  @Sendable private func assetInFolder(_ request: RequestContext) throws -> Response {
    let folder = request.parameters["folder"] ?? ""
    let name = request.parameters["name"] ?? ""
    let path = folder == "locales" ? "locales/\(name)" : "web/\(folder)/\(name)"
    return try answer(Templates.all[path], named: name)
  }

  private func answer(_ bytes: Bytes?, named name: String) throws -> Response {
    guard let bytes, let type = Self.types[name.cut(at: ".")?.after ?? ""] else { throw Problem.notFound("file") }
    return Response(headers: ["content-type": type], body: bytes)
  }
}
