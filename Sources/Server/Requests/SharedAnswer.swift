import TocsinCryptography
import TocsinNetworking
import TocsinSupport

/// One answer of a public route, with the headers by which a client that has it need not fetch it again.
final class SharedAnswer: Sendable {
  private static let tagBytes = 12

  private let whole: Response
  /// Nil unless the status is 200.
  private let tag: String?

  init(_ built: Response, variesBy header: String?) {
    var response = built
    if response.status == 200 {
      let tag = "\"\(sha256(response.body).prefix(Self.tagBytes).hex)\""
      response.headers.add("etag", tag)
      // A cache may keep it, but must ask each time, so that it never shows an old revision.
      response.headers.add("cache-control", "public, no-cache")
      if let header, response.headers["vary"] == nil { response.headers.add("vary", header) }
      self.tag = tag
    } else {
      tag = nil
    }
    whole = response.withUsualHeaders
  }

  /// Whether it is the thing that was asked for, and not a refusal.
  var isPublic: Bool { tag != nil }

  var size: Int { whole.body.count }

  func response(to head: RequestHead) -> Response {
    guard let tag, let known = head.headers["if-none-match"], known.utf8.firstRange(of: tag.utf8) != nil else {
      return whole
    }
    return Response(304, headers: whole.headers)
  }
}

extension Response {
  /// The answer with the headers that every one has.
  var withUsualHeaders: Response {
    var response = self
    if headers["cache-control"] == nil { response.headers.add("cache-control", "no-store") }
    if headers["x-content-type-options"] == nil { response.headers.add("x-content-type-options", "nosniff") }
    return response
  }
}
