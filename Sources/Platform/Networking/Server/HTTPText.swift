import Glibc
import TocsinFormats
import TocsinSupport

func reasonPhrase(_ status: Int) -> String { reasonPhrases[status] ?? "Status" }

private let reasonPhrases = [
  200: "OK", 201: "Created", 202: "Accepted", 204: "No Content", 301: "Moved Permanently", 302: "Found",
  303: "See Other", 304: "Not Modified", 400: "Bad Request", 401: "Unauthorized", 403: "Forbidden", 404: "Not Found",
  405: "Method Not Allowed", 408: "Request Timeout", 409: "Conflict", 410: "Gone", 413: "Content Too Large",
  415: "Unsupported Media Type", 429: "Too Many Requests", 431: "Request Header Fields Too Large",
  500: "Internal Server Error", 503: "Service Unavailable", 505: "HTTP Version Not Supported",
]

/// Such as `Fri, 01 Jan 2027 09:00:00 GMT`. The process never sets a locale, so the names are English.
package func httpDate(_ instant: Instant) -> String {
  var (time, parts) = (time_t(instant.seconds), tm())
  gmtime_r(&time, &parts)
  return String(unsafeUninitializedCapacity: 40) { buffer in
    buffer.withMemoryRebound(to: CChar.self) { text in
      text.baseAddress.map { strftime($0, 40, "%a, %d %b %Y %H:%M:%S GMT", &parts) } ?? 0
    }
  }
}

extension Problem {
  static let requestTimeout = Problem(status: 408, code: "request_timeout", "The request did not arrive in time.")

  /// RFC 9457.
  package var document: JSON { ["title": reasonPhrase(status), "status": status, "code": code, "detail": detail] }

  package var headers: Headers {
    var headers: Headers = ["content-type": "application/problem+json"]
    if let retryAfter { headers.add("retry-after", String(retryAfter)) }
    if status == 401 { headers.add("www-authenticate", "Bearer") }
    return headers
  }
}

extension Exchange {
  package func respond(_ problem: Problem) {
    respond(problem.status, headers: problem.headers, body: problem.document.bytes)
  }
}

/// Undoes percent-encoding. Nil for a broken escape, a zero byte or bytes that are not UTF-8.
package func percentDecoded(_ text: some StringProtocol, plusIsSpace: Bool = false) -> String? {
  var (output, rest) = (Bytes(), text.utf8.makeIterator())
  while let byte = rest.next() {
    if byte == 37 {
      guard let high = rest.next()?.hexValue, let low = rest.next()?.hexValue, high | low != 0 else { return nil }
      output.append(high << 4 | low)
    } else {
      output.append(byte == 43 && plusIsSpace ? 32 : byte)
    }
  }
  return String(validating: output, as: UTF8.self)
}

package func formEncoded(_ fields: [(String, String)]) -> String {
  fields.map { "\(percentEncoded($0))=\(percentEncoded($1))" }.joined(separator: "&")
}

package func percentEncoded(_ text: String) -> String {
  text.utf8.flatMap { $0.isLetter || $0.isDigit || "-._~".utf8.contains($0) ? [$0] : "%\([$0].hex.uppercased())".bytes }
    .text
}
