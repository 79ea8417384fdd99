import FoundationEssentials

/// An `http` or `https` URL, taken apart.
package struct Endpoint: Hashable, Sendable, CustomStringConvertible {
  package let isSecure: Bool
  /// The host is in lower case, and an IPv6 address has no brackets.
  package let host: String
  package let port: UInt16
  package let path: String
  /// `user:password`, if the URL has them. They are never part of the description.
  package let credentials: String?

  package init?(_ text: String) {
    guard let parts = URLComponents(string: text) else { return nil }

    let scheme = parts.scheme?.lowercased()
    guard scheme == "http" || scheme == "https" else { return nil }
    isSecure = scheme == "https"

    guard let writtenHost = parts.encodedHost?.lowercased(), !writtenHost.isEmpty else { return nil }
    host = writtenHost.withoutBrackets

    let writtenPort = parts.port ?? Self.defaultPort(isSecure: isSecure)
    guard let port = UInt16(exactly: writtenPort) else { return nil }
    self.port = port

    path = parts.percentEncodedPath
    credentials = parts.user.map { user in "\(user):\(parts.password ?? "")" }
  }

  private static func defaultPort(isSecure: Bool) -> Int { isSecure ? 443 : 80 }

  package var hostAndPort: String { "\(bracketedHost):\(port)" }

  /// The host as a `Host` header has it: with the port only if that is not the usual one.
  package var authority: String {
    Int(port) == Self.defaultPort(isSecure: isSecure) ? bracketedHost : hostAndPort
  }

  package var isLoopback: Bool { host == "localhost" || IPAddress(host)?.isLoopback == true }

  package var description: String {
    let scheme = isSecure ? "https" : "http"
    return "\(scheme)://\(authority)"
  }

  private var bracketedHost: String { host.contains(":") ? "[\(host)]" : host }
}
