import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The other sites whose pages may register a browser and act as that device, by CORS.
///
/// Such a page can send a device's secret. It can neither send `X-Requested-With` nor read an answer to a request with
/// a cookie, so it cannot act as someone who has signed in here.
struct OwnSites: Sendable {
  static let settingKey = "registration.origins"
  /// Seconds for which a browser may remember an answer to its preflight.
  private static let preflightLifetime = 600

  private let origins: Set<String>

  init(_ root: Field) throws(Problem) {
    let listed = try root["registration"]?["origins"]?.list(limit: 100, mayBeEmpty: true) ?? []
    origins = Set(try listed.map(Self.origin))
  }

  private static func origin(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 300).trimmed
    guard let site = Endpoint(text), site.path.count <= 1, !text.contains("*"), !text.contains("%") else {
      throw field.refusal("must be a scheme and a host with no path and no wildcard, such as https://www.example.org.")
    }
    return site.description
  }

  /// The method that a browser asks leave for. Nil if the request is no preflight.
  static func methodAskedFor(by head: RequestHead) -> String? {
    head.method == "OPTIONS" && head.headers["origin"] != nil ? head.headers["access-control-request-method"] : nil
  }

  func answer(preflight head: RequestHead, for route: Route) -> Response {
    guard route.isOpenToOwnSites else {
      return Response(Problem.forbidden("No page of another site may call this route.", code: "cross_site"))
    }
    guard let origin = allowedOrigin(of: head) else {
      return Response(Problem.forbidden("This site is not in `\(Self.settingKey)`.", code: "cross_site"))
    }
    let headers: Headers = [
      "access-control-allow-origin": origin, "access-control-allow-methods": route.method,
      "access-control-allow-headers": "authorization, content-type, idempotency-key",
      "access-control-max-age": String(Self.preflightLifetime), "vary": "origin",
    ]
    return Response(204, headers: headers)
  }

  /// Lets the page that has made a request read its answer, also if that is a refusal.
  func share(_ response: inout Response, of route: Route, with head: RequestHead) {
    guard !origins.isEmpty, route.isOpenToOwnSites, let origin = allowedOrigin(of: head) else { return }
    response.headers.add("access-control-allow-origin", origin)
    response.headers.add("access-control-expose-headers", "retry-after")
    response.headers.add("vary", "origin")
  }

  private func allowedOrigin(of head: RequestHead) -> String? {
    head.headers["origin"].flatMap { origins.contains($0) ? $0 : nil }
  }
}
