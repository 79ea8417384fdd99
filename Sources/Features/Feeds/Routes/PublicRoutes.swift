import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Gives public alerts and news to anyone, and to the pages of any site.
struct PublicRoutes: Sendable {
  /// Metres around a point within which alerts are listed.
  private static let usualRadius = 50_000.0
  private static let largestRadius = 500_000.0

  /// A list around someone's own position is not shared.
  private static let wholeWorld = Sharing(.unknown, by: ["language", "limit"], byLanguage: true, ignoringOthers: false)
  private static let capIndex = Sharing.Source.stored { _, transaction in
    try transaction.alerts.unexpiredPublicEditions(limit: CAPWriter.indexLimit)
  }

  private struct AreaMember: Encodable {
    let area: JSON?
  }

  let feeds: [Feed]

  var all: [Route] {
    [
      Route("GET", "/v1/disasters", .anyone, sharing: Self.wholeWorld, handler: listDisasters),
      Route("GET", "/v1/alerts/{id}/area", .anyone, sharing: Sharing(.namedAlert), handler: showArea),
      Route("GET", "/v1/news", .anyone, handler: listNews),
      Route("GET", "/cap", .anyone, sharing: Sharing(Self.capIndex), handler: showCAPIndex),
      Route("GET", "/cap/{id}", .anyone, sharing: Sharing(.namedAlert), handler: showCAPMessage),
    ]
  }

  private func listDisasters(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Int.self, taking: ["lat", "lon", "radius", "language"])
    let language = try request.language(in: page.query)
    let circle = try Self.circle(in: page.query)
    let items = try await request.database.read { transaction in
      let alerts = try transaction.liveAreas.publicAlerts(near: circle, offset: page.after, limit: page.rowsToRead)
      return alerts.map { alert in
        let area = AreaMember(area: alert.revision.audience.shapes.first?.summary)
        return Merged(Notice(alert, in: language, at: transaction.now), area)
      }
    }
    return try request.answer(page.answer(counted: items)).forAnyOrigin
  }

  /// Nil if the query asks for the whole world.
  private static func circle(in query: Field) throws -> Circle? {
    guard ["lat", "lon", "radius"].contains(where: { query[$0] != nil }) else { return nil }
    let centre = try Coordinate(query)
    return Circle(centre, radius: try query["radius"]?.double(0...largestRadius) ?? usualRadius)
  }

  private func showArea(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Alert.self)
    let area = try await request.database.read { transaction in
      var alert = try transaction.alerts.get(id)
      if !alert.isShown(at: transaction.now) {
        guard request.caller.has(.publisher) else { throw Problem.notFound("alert") }
        alert = try transaction.rights(of: request.principal).readableAlert(id)
      }
      return Area(uniting: try alert.revision.audience.shapes.prefix(1).map(transaction.shapes.area))
    }
    return Response(json: area.geoJSON).forAnyOrigin
  }

  private func listNews(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Int.self)
    let items = try await request.database.read {
      try $0.news.list(of: feeds, offset: page.after, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(counted: items)).forAnyOrigin
  }

  private func showCAPIndex(_ request: RequestContext) async throws -> Response {
    let body = try await request.database.read { try CAPWriter(transaction: $0).index().document }
    return Response(headers: ["content-type": "application/atom+xml; charset=utf-8"], body: body).forAnyOrigin
  }

  private func showCAPMessage(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Alert.self)
    let body = try await request.database.read { transaction in
      let alert = try transaction.alerts.get(id)
      guard alert.isShown(at: transaction.now) else { throw Problem.notFound("alert") }
      return try CAPWriter(transaction: transaction).message(alert).document
    }
    return Response(headers: ["content-type": "application/cap+xml; charset=utf-8"], body: body).forAnyOrigin
  }
}
