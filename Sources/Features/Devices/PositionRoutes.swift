import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes by which a device says where it is, and which spots it watches.
enum PositionRoutes {
  static let all = [
    Route(
      "POST", "/v1/devices/{id}/locations", .thatDevice(orManager: false), traits: [.watchful], handler: reportFixes),
    Route("DELETE", "/v1/devices/{id}/locations", .thatDevice(orManager: false), handler: forgetFix),
    Route("PUT", "/v1/devices/{id}/spots", .thatDevice(orManager: false), handler: setSpots),
  ]

  private static func reportFixes(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Device.self)
    let fixes = try await Fix.batch(request.body(), now: request.now)
    let urgency = try await request.urgencyOfFixes(from: request.caller.device)
    try await request.database.write(urgency) { try $0.positions.report(fixes, from: id) }
    return .noContent
  }

  private static func forgetFix(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Device.self)
    try await request.database.write { try $0.positions.forgetFix(of: id) }
    return .noContent
  }

  private static func setSpots(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Device.self)
    let items = try await request.body().list(limit: PositionStore.spotLimit, mayBeEmpty: true)
    let spots = try items.map { try Coordinate($0.only(["lat", "lon"])) }
    try await request.database.write { try $0.positions.setSpots(spots, of: id) }
    return .noContent
  }
}
