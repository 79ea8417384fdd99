import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinOutbound
import TocsinStore
import TocsinSupport

/// Asks a server that speaks as OSRM does for the way on foot. Phones ask through Tocsin, so that the router never
/// learns their addresses.
struct WalkingRouter: Sendable {
  private struct Walk: Encodable, Sendable {
    struct Step: Encodable, Sendable {
      /// OSRM's words for what to do, such as `turn` and `slight left`.
      let type: String
      @Nullable var modifier: String?
      /// That of the street which it leads into.
      @Nullable var name: String?
      let lat: Double
      let lon: Double
      /// Metres to the next step.
      let distance: Double
    }

    let distance: Double
    /// Pairs of a latitude and a longitude.
    let line: [[Double]]
    let steps: [Step]
  }

  /// Metres as the crow flies.
  private static let longestWalk = 50_000.0
  /// For each network address.
  private static let requests = RateLimit("walking steps", 120, per: 60)
  private static let unavailable = Problem(
    status: 503, code: "router_unavailable", "The router does not answer.", retryAfter: 20)

  private let url: String?
  private let fetcher: GuardedFetcher

  init(_ settings: Settings) throws(Problem) {
    fetcher = settings.fetcher
    url = try settings.root["router_url"].read(Endpoint.serviceURL)
  }

  var isConfigured: Bool { url != nil }

  var route: Route {
    Route("GET", "/v1/places/walk", .anyone) { request in
      let query = try request.query("lat", "lon", "to_lat", "to_lon")
      let goal = try Coordinate(
        lat: query.required("to_lat").double(-90...90), lon: query.required("to_lon").double(-180...180))
      let start = try Coordinate(query)
      try request.throttle.take(Self.requests, from: request.address)
      return try await request.answer(walk(from: start, to: goal))
    }
  }

  private func walk(from start: Coordinate, to goal: Coordinate) async throws -> Walk {
    guard let url else { throw Problem.invalid("This server has no `router_url`.", code: "no_router") }
    guard start.distance(to: goal) <= Self.longestWalk else {
      throw Problem.invalid("A walk may be \(Int(Self.longestWalk).grouped) m long.", code: "no_way")
    }
    let points = [start, goal].map { "\($0.lon.fixed(places: 6)),\($0.lat.fixed(places: 6))" }.joined(separator: ";")
    let target = "\(url)/route/v1/foot/\(points)?steps=true&overview=full&geometries=geojson"
    guard let answer = try? await fetcher.get(target, from: url),
      let json = try? JSON(parsing: answer.body, lenient: true)
    else { throw Self.unavailable }
    if ["NoRoute", "NoSegment"].contains(json["code"]?.string) {
      throw Problem.invalid("The router knows no way there.", code: "no_way")
    }
    guard let found = json["routes"]?.array?.first, let walk = Self.walk(in: found) else { throw Self.unavailable }
    return walk
  }

  private static func walk(in route: JSON) -> Walk? {
    let line = route["geometry"]?["coordinates"]?.array?.compactMap(position) ?? []
    let written = route["legs"]?.array?.first?["steps"]?.array ?? []
    let steps = written.compactMap(step)
    guard let distance = route["distance"]?.double, line.count > 1, !steps.isEmpty, steps.count == written.count else {
      return nil
    }
    return Walk(distance: distance, line: line.map { [$0.lat, $0.lon] }, steps: steps)
  }

  private static func step(_ json: JSON) -> Walk.Step? {
    guard let maneuver = json["maneuver"], let type = maneuver["type"]?.string,
      let place = maneuver["location"].flatMap(position), let distance = json["distance"]?.double
    else { return nil }
    return Walk.Step(
      type: type, modifier: maneuver["modifier"]?.string, name: json["name"]?.string?.nonEmpty, lat: place.lat,
      lon: place.lon, distance: distance)
  }

  /// OSRM puts the longitude first.
  private static func position(_ json: JSON) -> Coordinate? {
    guard let pair = json.array?.compactMap(\.double), pair.count >= 2 else { return nil }
    return Coordinate(lenient: pair[1], lon: pair[0])
  }
}
