import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// What all pages have in common: the settings of the site, and the frame around each page.
package struct PageFrame: Sendable {
  package let name: String
  /// The topics that the web app offers.
  package let topics: [String]
  private let map: MapSettings

  package init(_ root: Field) throws(Problem) {
    name = try root["name"]?.string(limit: 100) ?? "Tocsin"
    topics =
      try root["web_app"]?["topics"].read { list throws(Problem) in try Topic.names(list, mayBeEmpty: true) } ?? []
    map = try MapSettings(root["map"])
  }

  /// Fills a template of `Templates/pages`.
  package func page(
    _ template: String, status: Int = 200, script: String, in language: String?, _ ownValues: JSON,
    mayBeFramed: Bool = false, for request: RequestContext
  ) throws -> Response {
    var values = ownValues
    values["site"] = try JSONCoding.answer(facts(for: request), ids: request.ids).text.json
    values["name"] = name.json
    values["script"] = script.json
    values["language"] = PhraseBook.language(for: language).json
    return try Response(
      status, page: Template.page(template, values), imageSource: map.tileSource ?? "", mayBeFramed: mayBeFramed)
  }

  private struct Facts: Encodable {
    let name: String
    let url: String
    let map: MapSettings
    @Nullable var approvalFrom: Priority?
    @Nullable var app: String?
    let topics: [String]
    @Nullable var emergencyNumber: String?
    let mail: Bool
    let ways: [ContactWay]
  }

  /// The `site` object that the scripts read.
  private func facts(for request: RequestContext) -> Merged {
    let installation = request.installation
    let own = Facts(
      name: name, url: installation.url, map: map, approvalFrom: installation.options.approvalFrom,
      app: installation.apps.first,
      topics: topics, emergencyNumber: installation.options.emergencyNumber, mail: installation.canMail,
      ways: installation.ways)
    var others = request.server.state.pageFacts
    others["push"] = others["push"] ?? JSON.null
    return Merged(own, others)
  }
}

/// The section `map`.
private struct MapSettings: Encodable {
  // Without a centre, a map shows the whole world.
  private static let worldLatitude = 20.0
  private static let worldZoom = 2
  private static let townZoom = 14

  @Nullable var tiles: String?
  @Nullable var attribution: String?
  let lat: Double
  let lon: Double
  let zoom: Int

  init(_ section: Field?) throws(Problem) {
    let latitude = try section?["lat"]?.double(-85...85)
    // A file of tiles is served in their place.
    tiles = section?["mbtiles"] == nil ? try section?["tiles"]?.string(limit: 500) : nil
    attribution = try section?["attribution"]?.string(limit: 200)
    lat = latitude ?? Self.worldLatitude
    lon = try section?["lon"]?.double(-180...180) ?? 0
    zoom = try section?["zoom"]?.int(1...19) ?? (latitude == nil ? Self.worldZoom : Self.townZoom)
    guard tiles == nil || tileSource != nil else {
      throw .invalid("`map.tiles` must be a URL, such as https://tiles.example.org/{z}/{x}/{y}.png.")
    }
  }

  /// The tiles' origin, as a content security policy names it. The placeholder `{s}` stands for any subdomain.
  var tileSource: String? {
    guard let tiles else { return nil }
    let example = tiles.replacing("{s}", with: "star").replacing(/\{\w+\}/, with: "0")
    return Endpoint(example)?.description.replacing("//star.", with: "//*.")
  }
}
