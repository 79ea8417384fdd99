/// Parts of CAP messages, for `Site.cap` and `Site.message`.
enum CAP {
  static let here = "<circle>\(campus.lat),\(campus.lon) 2</circle>"
  static let farSpot = Coordinate(lat: campus.lat + 1, lon: campus.lon)
  static let far = "<circle>\(farSpot.lat),\(farSpot.lon) 2</circle>"

  static func pair(_ element: String, _ name: String, _ value: String) -> String {
    "<\(element)><valueName>\(name)</valueName><value>\(value)</value></\(element)>"
  }

  /// - Parameter code: The class, the action, the office, the phenomenon and the significance.
  static func vtec(_ code: String) -> String { pair("parameter", "VTEC", "/\(code).0001.000000T0000Z-290101T0000Z/") }

  static func info(_ headline: String, in language: String, _ fields: String = "", area: String = here) -> String {
    """
    <info><language>\(language)</language>\(fields)<event>\(headline)</event><severity>Severe</severity>
    <headline>\(headline)</headline><description>-</description><area>\(area)</area></info>
    """
  }

  /// A square of a tenth of a degree around a point.
  static func square(around point: Coordinate) -> String {
    let corners = [(-1.0, -1.0), (1, -1), (1, 1), (-1, 1), (-1, -1)].map {
      "[\(point.lon + $0 / 20), \(point.lat + $1 / 20)]"
    }
    return #"{"type": "Polygon", "coordinates": [[\#(corners.joined(separator: ", "))]]}"#
  }
}

extension Site {
  func message(_ infos: String...) -> String {
    "<alert><identifier>m</identifier><sender>office</sender><sent>\(clock.now - 60)</sent>\(infos.joined())</alert>"
  }

  /// What a dry run says of a document's first message.
  func verdict(on document: String) async throws -> JSON {
    try await ok("POST /v1/ingest?dry_run=true", raw: document.bytes)["items.0"]
  }

  func putZone(_ name: String, around point: Coordinate) async throws {
    try await ok("PUT /v1/zones/\(name)", raw: CAP.square(around: point).bytes)
  }
}
