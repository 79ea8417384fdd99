import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The two calls of older campus apps. They know only of the first app, and only of APNs.
struct LegacyRoutes: Sendable {
  /// Public alerts among which those of the first app are looked for.
  private static let alertsSearched = 100
  /// Characters of a time in RFC 3339 up to its seconds.
  private static let dateLength = 19

  let policy: RegistrationPolicy

  var all: [Route] {
    [
      Route("POST", "/legacy/saveID", .newcomer, handler: saveID),
      Route(
        "GET", "/legacy/printXML", .anyone,
        sharing: Sharing(.stored { _, transaction in try transaction.alerts.feedEditions(limit: Self.alertsSearched) }),
        handler: printXML),
    ]
  }

  private struct Answer: Encodable {
    let result: String
  }

  private func saveID(_ request: RequestContext) async throws -> Response {
    do {
      try await register(request)
      return try request.answer(Answer(result: "ok"))
    } catch let problem as Problem {
      return try request.answer(Answer(result: "Error"), status: problem.status)
    }
  }

  private func register(_ request: RequestContext) async throws {
    let token = try await request.form().required("uid")
    let fields: JSON = ["app": request.installation.apps.first, "token": token.json]
    let wanted = try Registration(Field(fields), in: request.installation, assuming: .apns)
    guard policy.isOpen else { throw Problem.forbidden("Open registration is off.") }
    try request.throttle.take(policy.rateLimit, from: request.address)
    try await request.database.write { transaction in
      try transaction.devices.registerWithoutSecret(wanted, by: .stranger(limit: policy.deviceLimit))
    }
  }

  private func printXML(_ request: RequestContext) async throws -> Response {
    let firstApp = request.installation.apps.first
    let alerts = try await request.database.read { try $0.alerts.feed(limit: Self.alertsSearched) }
    let shown = alerts.filter { alert in
      guard let apps = alert.revision.audience.apps else { return true }
      return apps.contains { $0 == firstApp }
    }
    let warnings = shown.prefix(AlertStore.feedLength).map(Self.element).joined()
    let document = #"<?xml version="1.0" encoding="UTF-8"?><rss><list>\#(warnings)</list></rss>"#
    return Response(headers: ["content-type": "application/xml; charset=utf-8"], body: document.bytes)
  }

  /// The apps read the id as a number, so it comes from the alert's row and is not its public id.
  private static func element(for alert: Alert) -> String {
    let text = alert.revision.content.text(for: nil)
    let date = alert.startsAt.description.prefix(dateLength).replacing("T", with: " ")
    let lead = text.title.map { "\($0): " } ?? ""
    let words = Markup.escaped(lead + text.body)
    return "<warning><date>\(date)</date><text>\(words)</text><id>\(RestoredIDs.shortened(alert.id.row))</id></warning>"
  }
}
