import TocsinFormats
import TocsinSupport

extension Problem {
  static let requestTimeout = Problem(status: 408, code: "request_timeout", "The request did not arrive in time.")

  static func headersTooLarge(limit: Int) -> Problem {
    Problem(status: 431, code: "headers_too_large", "The request's headers may have at most \(limit.grouped) bytes.")
  }

  /// The body of the answer, in the form of RFC 9457.
  package var document: JSON {
    ["title": reasonPhrase(status), "status": status, "code": code, "detail": detail]
  }

  package var headers: Headers {
    var headers: Headers = ["content-type": "application/problem+json"]
    if let retryAfter { headers.add("retry-after", String(retryAfter)) }
    if status == 401 { headers.add("www-authenticate", "Bearer") }
    return headers
  }
}
