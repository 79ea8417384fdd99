import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

package struct CareSettings: Sendable {
  let historySeconds: Double
  package let geocoderURL: String?

  package init(_ root: Field) throws(Problem) {
    historySeconds = (try root["retention"]?["history_days"]?.double(1...3650) ?? 90) * 86400
    geocoderURL = try root["geocoder_url"].read { field throws(Problem) in
      let url = try field.string(limit: 500)
      guard Endpoint(url) != nil else { throw field.refusal("must be a URL.") }
      return url.hasSuffix("/") ? String(url.dropLast()) : url
    }
  }

  /// Removes a slice of the history that is too old, and returns whether there may be more.
  @Sendable package func prune(_ books: Books) throws -> Bool {
    try books.db.run(
      "DELETE FROM history WHERE (person_id, at) IN (SELECT person_id, at FROM history WHERE at < \(books.now - historySeconds) LIMIT 1000)"
    ) > 0
  }
}

/// Addresses to positions and back, through a server that speaks as Nominatim does.
struct Geocoder: Sendable {
  let url: String?
  let browser: GuardedFetcher

  private func ask(_ path: String, _ query: [(String, String)]) async throws -> JSON {
    guard let url else {
      throw Problem.invalid("This server resolves no addresses. Give `lat` and `lon`.", code: "no_geocoder")
    }
    guard
      let answer = try? await browser.get("\(url)/\(path)?" + formEncoded(query + [("format", "jsonv2")]), from: url),
      answer.status == 200, let json = try? JSON(parsing: answer.body, lenient: true)
    else {
      throw Problem(
        status: 503, code: "geocoder_unavailable", "The address service does not answer. Give `lat` and `lon`.",
        retryAfter: 10)
    }
    return json
  }

  func place(_ address: Field) async throws -> (position: Coordinate, address: String?) {
    let found = try await ask("search", [("q", address.string(limit: 500)), ("limit", "1")]).array?.first
    guard let found, let position = try? Coordinate(Field(found, isTextual: true)) else {
      throw address.refusal("was not found. Add the town, or give `lat` and `lon`.", code: "unknown_address")
    }
    return (position, found["display_name"]?.string?.cut(to: 500))
  }

  func address(of position: Coordinate) async throws -> String? {
    try await ask("reverse", [("lat", "\(position.lat)"), ("lon", "\(position.lon)")])["display_name"]?.string?.cut(
      to: 500)
  }
}
