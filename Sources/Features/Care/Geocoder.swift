import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

struct AddressedPosition: Sendable {
  /// Bytes.
  static let addressLimit = 500

  let position: Coordinate
  let address: String?
}

/// Turns addresses into positions and back, through a server that speaks as Nominatim does.
struct Geocoder: Sendable {
  private let url: String?
  private let fetcher: GuardedFetcher

  init(_ settings: Settings) throws(Problem) {
    fetcher = settings.fetcher
    url = try settings.root["geocoder_url"].read(Endpoint.serviceURL)
  }

  var isConfigured: Bool { url != nil }

  func find(_ address: Field) async throws -> AddressedPosition {
    let text = try address.string(limit: AddressedPosition.addressLimit)
    let found = try await ask("search", [("q", text), ("limit", "1")]).array?.first
    guard let found, let position = try? Coordinate(Field(found, isTextual: true)) else {
      throw address.refusal("was not found. Add the town, or give `lat` and `lon`.", code: "unknown_address")
    }
    return AddressedPosition(position: position, address: Self.address(in: found))
  }

  func address(of position: Coordinate) async throws -> String? {
    Self.address(in: try await ask("reverse", [("lat", "\(position.lat)"), ("lon", "\(position.lon)")]))
  }

  private static func address(in result: JSON) -> String? {
    result["display_name"]?.string?.cut(to: AddressedPosition.addressLimit)
  }

  private func ask(_ path: String, _ query: [(String, String)]) async throws -> JSON {
    guard let url else {
      throw Problem.invalid("This server resolves no addresses. Give `lat` and `lon`.", code: "no_geocoder")
    }
    let target = "\(url)/\(path)?" + formEncoded(query + [("format", "jsonv2")])
    guard let answer = try? await fetcher.get(target, from: url), answer.status == 200,
      let json = try? JSON(parsing: answer.body, lenient: true)
    else {
      throw Problem(
        status: 503, code: "geocoder_unavailable", "The address service does not answer. Give `lat` and `lon`.",
        retryAfter: 10)
    }
    return json
  }
}
