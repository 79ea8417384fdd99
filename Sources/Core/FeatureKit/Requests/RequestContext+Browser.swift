import TocsinFormats
import TocsinNetworking
import TocsinSupport

package enum Cookie {
  package static let session = "tocsin_session"
}

extension RequestContext {
  /// Bytes of an HTML form.
  private static let formLimit = 65536

  package func cookie(_ name: String) -> String? {
    let pairs = http.headers.all("cookie").flatMap { $0.split(separator: ";") }.compactMap { $0.trimmed.cut(at: "=") }
    return pairs.first { $0.before == name }?.after.nonEmpty
  }

  /// A `Set-Cookie` value. Only a cookie that `isCrossSite` comes back with another site's form.
  package func cookie(_ name: String, _ value: String, seconds: Double, isCrossSite: Bool = false) -> String {
    let isSecure = installation.url.hasPrefix("https")
    let sameSite = isCrossSite && isSecure ? "None" : "Lax"
    let cookie = "\(name)=\(value); Path=/; Max-Age=\(Int(seconds)); HttpOnly; SameSite=\(sameSite)"
    return isSecure ? cookie + "; Secure" : cookie
  }

  /// Another site can make a browser send a cookie, but not a header of its own.
  package var isSameSite: Bool { http.headers["x-requested-with"] != nil }

  package func checkSameSite() throws(Problem) {
    guard !isSameSite else { return }
    throw .forbidden("A request that uses the cookie must carry an `X-Requested-With` header.", code: "cross_site")
  }

  package func form() async throws(Problem) -> Field {
    try await Request.form(http.body.collect(limit: Self.formLimit).text)
  }
}

extension Response {
  /// A page that runs and loads only what this server gives it, and images from `imageSource`.
  /// - Parameter mayBeFramed: Only for a page that has no button and shows nothing but what is public.
  package init(_ status: Int = 200, page: String, imageSource: String = "", mayBeFramed: Bool = false) {
    let policy = [
      "default-src 'self'", "img-src 'self' data: \(imageSource)", "media-src 'self' data:", "object-src 'none'",
      "base-uri 'none'", "form-action 'self'", mayBeFramed ? "frame-ancestors *" : "frame-ancestors 'none'",
    ]
    let headers: Headers = [
      "content-type": "text/html; charset=utf-8", "content-security-policy": policy.joined(separator: "; "),
      "referrer-policy": "strict-origin",
    ]
    self.init(status, headers: headers, body: page.bytes)
  }
}
