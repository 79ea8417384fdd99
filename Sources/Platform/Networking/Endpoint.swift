import FoundationEssentials
import TocsinSupport

/// An `http` or `https` URL, taken apart.
package struct Endpoint: Hashable, Sendable, CustomStringConvertible {
  package let isSecure: Bool
  package let host: String
  package let port: UInt16
  package let path: String
  /// `user:password`, if the URL has them. They are never part of the description.
  package let credentials: String?

  package init?(_ text: String) {
    guard let parts = URLComponents(string: text), let scheme = parts.scheme?.lowercased(),
      ["http", "https"].contains(scheme), let name = parts.encodedHost?.lowercased(), !name.isEmpty,
      let port = UInt16(exactly: parts.port ?? (scheme == "https" ? 443 : 80))
    else { return nil }
    (isSecure, host, self.port) = (scheme == "https", name.filter { $0 != "[" && $0 != "]" }, port)
    path = parts.percentEncodedPath
    credentials = parts.user.map { "\($0):\(parts.password ?? "")" }
  }

  package var hostAndPort: String { "\(bracketedHost):\(port)" }

  /// As in a `Host` header: without the port if that is the usual one.
  package var authority: String { port == (isSecure ? 443 : 80) ? bracketedHost : hostAndPort }

  package var isLoopback: Bool { host == "localhost" || IPAddress(host)?.isLoopback == true }

  package var description: String { "\(isSecure ? "https" : "http")://\(authority)" }

  private var bracketedHost: String { host.contains(":") ? "[\(host)]" : host }
}

/// Which outbound connections go through an HTTP proxy.
package struct ProxyRule: Sendable, Equatable {
  package let proxy: Endpoint
  /// Host names, domains and networks that are reached directly, as in `NO_PROXY`.
  package let exceptions: [String]

  package init(proxy: Endpoint, exceptions: [String] = []) { (self.proxy, self.exceptions) = (proxy, exceptions) }

  package func proxy(for target: Endpoint) -> Endpoint? {
    let isDirect = exceptions.contains { entry in
      if let network = IPNetwork(entry) { return IPAddress(target.host).map(network.contains) ?? false }
      let domain = entry.lowercased().drop { $0 == "*" || $0 == "." }
      return entry == "*" || target.host == domain || target.hostAndPort == domain
        || target.host.hasSuffix("." + domain)
    }
    return isDirect ? nil : proxy
  }
}
