import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The settings of the web pages.
package struct WebSettings: Sendable {
  let name: String
  let tiles: String?
  let map: JSON
  /// From this priority on, what one person writes waits for another.
  let approvalFrom: Priority?

  /// What the web app offers.
  let topics: [String], emergencyNumber: String?

  init(_ root: Field) throws(Problem) {
    topics =
      try root["web_app"]?["topics"].read { list throws(Problem) in try Topic.names(list, mayBeEmpty: true) } ?? []
    emergencyNumber = try root["web_app"]?["emergency_number"].read { field throws(Problem) in
      let number = try field.string(limit: 30).filter { $0 != " " }
      guard number.wholeMatch(of: /\+?[0-9-]+/) != nil else { throw field.refusal("must be a phone number.") }
      return number
    }
    let own = root["map"]
    (name, approvalFrom) = try (root["name"]?.string(limit: 100) ?? "Tocsin", root["approval_from"].read(Priority.init))
    tiles = try own?["tiles"]?.string(limit: 500)
    let lat = try own?["lat"]?.double(-85...85)
    map = [
      "tiles": tiles, "attribution": try own?["attribution"]?.string(limit: 200), "lat": lat ?? 20,
      "lon": try own?["lon"]?.double(-180...180) ?? 0, "zoom": try own?["zoom"]?.int(1...19) ?? (lat == nil ? 2 : 14),
    ]
    guard tiles == nil || tileSource != nil else {
      throw .invalid("`map.tiles` must be a URL, such as https://tiles.example.org/{z}/{x}/{y}.png.")
    }
  }

  /// The tiles' origin, as a content security policy names it.
  var tileSource: String? {
    tiles.flatMap { Endpoint($0.replacing("{s}", with: "star").replacing(/\{\w+\}/, with: "0")) }?.description
      .replacing("//star.", with: "//*.")
  }
}
