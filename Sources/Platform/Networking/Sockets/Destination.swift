/// Where an HTTP/2 server is, and how to get there.
package struct Destination: Sendable {
  package var endpoint: Endpoint
  package var tls: TLSContext
  package var proxy: Endpoint?
  package var resolver: Resolver

  package init(
    _ endpoint: Endpoint, tls: TLSContext, proxy: Endpoint? = nil, resolver: @escaping Resolver = systemResolver
  ) {
    self.endpoint = endpoint
    self.tls = tls
    self.proxy = proxy
    self.resolver = resolver
  }

  /// The host to which the socket is connected.
  var firstHop: Endpoint { proxy ?? endpoint }
}
