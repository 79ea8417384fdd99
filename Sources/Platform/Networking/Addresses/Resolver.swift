import Glibc

/// Looks a host up. It may block, so it is never called on a loop.
package typealias Resolver = @Sendable (_ host: String, _ port: UInt16) throws -> [SocketAddress]

package let systemResolver: Resolver = { host, port in
  var hints = addrinfo()
  hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
  var first: UnsafeMutablePointer<addrinfo>?
  let result = getaddrinfo(host, String(port), &hints, &first)
  guard result == 0, let first else {
    throw NetworkError("Cannot look up \(host): \(String(cString: gai_strerror(result)))")
  }
  defer { freeaddrinfo(first) }

  let entries = sequence(first: first) { $0.pointee.ai_next }
  return entries.map { SocketAddress(system: $0.pointee.ai_addr) }
}
