let campus = Coordinate(lat: 40.3325, lon: -3.766)

/// Real files from other programs, which cannot be part of the project.
let samples = projectRoot + "/../shared/samples"

extension Trait where Self == ConditionTrait {
  static var needsSamples: Self { .enabled(if: File.exists(samples), "The sample files are not beside this checkout") }
}

func sample(_ name: String) throws -> Bytes { try File.contents(of: "\(samples)/\(name)", limit: 1 << 26) }

/// The point so many metres east of the campus.
func east(_ metres: Double) -> Coordinate { campus.moved(north: 0, east: metres) }

extension Coordinate {
  var fields: String { "lat: \(lat), lon: \(lon)" }

  func circle(_ radius: Double) -> String { "{\(fields), radius: \(radius)}" }
}

extension Site {
  @discardableResult func register(_ number: Int, at point: Coordinate, _ fields: String = "") async throws -> Phone {
    try await register(number, "location: {\(point.fields)}, \(fields)")
  }

  func locate(_ phone: Phone, at point: Coordinate, accuracy: Double = 5, age: Double = 0) async throws {
    let fix = "{\(point.fields), accuracy: \(accuracy), time: '\((clock.now - age).precise)'}"
    try await ok("POST /v1/devices/\(phone.id)/locations", fix, as: phone.secret)
  }

  func dryRun(_ audience: String) async throws -> Reply {
    try await ok("POST /v1/alerts?dry_run=true", raw: draft(3, "audience: {\(audience)}"))
  }

  /// A CAP message that was sent `minute` minutes after an hour ago. `info` comes first, and so overrides the usual.
  func cap(
    _ id: String, minute: Double = 0, follows: String? = nil, head: String = "", info: String = "", area: String? = nil
  ) -> String {
    let start = Instant(milliseconds: startedAt.seconds * 1000) - 3600
    let references = follows.map { "<references>office@example.org,\($0),\(start)</references>" } ?? ""
    return """
      <alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">\(head)<identifier>\(id)</identifier>
      <sender>office@example.org</sender><sent>\(start + minute * 60)</sent><status>Actual</status>
      <msgType>\(follows == nil ? "Alert" : "Update")</msgType><scope>Public</scope>\(references)
      <info>\(info)<event>Flood</event><severity>Severe</severity><headline>River flood</headline>
      <description>The river is high.</description><expires>\(start + 7200)</expires>
      <area><areaDesc>Riverside</areaDesc>\(area ?? "<circle>\(campus.lat),\(campus.lon) 2</circle>")</area></info></alert>
      """
  }

  /// Ingests a document, waits for its pushes, and returns the actions.
  @discardableResult func ingest(_ document: String, as key: String = Site.admin) async throws -> JSON {
    let reply = try await ok("POST /v1/ingest", raw: document.bytes, as: key)
    try await settle()
    return reply["items.*.action"]
  }
}
