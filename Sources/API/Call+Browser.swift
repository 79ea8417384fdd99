import TocsinFormats
import TocsinNetworking
import TocsinSupport

package enum Cookie {
  package static let session = "tocsin_session", signIn = "tocsin_sign_in"
}

extension Call {
  package func cookie(_ name: String) -> String? {
    request.headers.all("cookie").flatMap { $0.split(separator: ";") }.compactMap { $0.trimmed.cut(at: "=") }
      .first { $0.before == name }?.after.nonEmpty
  }

  /// A `Set-Cookie` value. Only a cookie that `isCrossSite` comes back with another site's form.
  package func cookie(_ name: String, _ value: String, seconds: Double, isCrossSite: Bool = false) -> String {
    let isSecure = venue.url.hasPrefix("https")
    return
      "\(name)=\(value); Path=/; Max-Age=\(Int(seconds)); HttpOnly; SameSite=\(isCrossSite && isSecure ? "None" : "Lax")"
      + (isSecure ? "; Secure" : "")
  }

  /// Another site can make a browser send a cookie, but not a header of its own.
  package var isSameSite: Bool { request.headers["x-requested-with"] != nil }

  package func checkSameSite() throws(Problem) {
    guard !isSameSite else { return }
    throw .forbidden("A request that uses the cookie must carry an `X-Requested-With` header.", code: "cross_site")
  }

  package func form() async throws(Problem) -> Field { try await Request.form(request.body.collect(limit: 65536).text) }
}

extension Response {
  /// A page that runs and loads only what this server gives it, and images from `imageSource`.
  package init(_ status: Int = 200, page: String, imageSource: String = "") {
    let policy =
      "default-src 'self'; img-src 'self' data: \(imageSource); media-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    self.init(
      status,
      headers: [
        "content-type": "text/html; charset=utf-8", "content-security-policy": policy,
        "referrer-policy": "strict-origin",
      ],
      body: page.bytes)
  }

  /// A list that always fits on one page.
  package init(items: [JSON]) { self.init(json: ["items": items, "next": JSON.null]) }
}
