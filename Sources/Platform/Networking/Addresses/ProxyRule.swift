/// Which outbound connections go through an HTTP proxy.
package struct ProxyRule: Sendable, Equatable {
  package let proxy: Endpoint
  /// Host names, domains and networks that are reached directly, as in `NO_PROXY`.
  package let exceptions: [String]

  package init(proxy: Endpoint, exceptions: [String] = []) {
    self.proxy = proxy
    self.exceptions = exceptions
  }

  /// The proxy for `target`, or nil if `target` is reached directly.
  package func proxy(for target: Endpoint) -> Endpoint? {
    let isDirect = exceptions.contains { Self.exception($0, covers: target) }
    return isDirect ? nil : proxy
  }

  private static func exception(_ exception: String, covers target: Endpoint) -> Bool {
    if exception == "*" { return true }
    if let network = IPNetwork(exception) {
      guard let address = IPAddress(target.host) else { return false }
      return network.contains(address)
    }
    let domain = String(exception.lowercased().drop { $0 == "*" || $0 == "." })
    return target.host == domain || target.hostAndPort == domain || target.host.hasSuffix(".\(domain)")
  }
}
