import Alerts
import TocsinCryptography
import TocsinNetworking
import TocsinSupport

/// What every route knows of the server that it runs in.
package struct Venue: Sendable {
  package let keeper: Bookkeeper
  package let throttle: Throttle
  /// The address that people use, without a final slash. It never comes from a request.
  package let url: String
  let bodyLimit: Int

  package init(keeper: Bookkeeper, throttle: Throttle, url: String, bodyLimit: Int) {
    (self.keeper, self.throttle, self.url, self.bodyLimit) = (keeper, throttle, url, bodyLimit)
  }
}

extension Call {
  /// An answer with an `ETag`, or 304 if the client has it.
  package func cacheable(_ body: Bytes, type: String) -> Response {
    let tag = "\"\(sha256(body).prefix(12).hex)\""
    let headers: Headers = ["content-type": type, "etag": tag, "cache-control": "no-cache"]
    return request.headers["if-none-match"]?.contains(tag) == true
      ? Response(304, headers: headers) : Response(headers: headers, body: body)
  }
}
