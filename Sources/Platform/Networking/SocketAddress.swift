import Glibc
import TocsinSupport

/// An address and a port.
package struct SocketAddress: Hashable, Sendable, CustomStringConvertible {
  package let ip: IPAddress
  package let port: UInt16

  package init(_ ip: IPAddress, port: UInt16) { (self.ip, self.port) = (ip, port) }

  /// Reads `127.0.0.1:8470`, `[::1]:8470`, `localhost:8470`, or `:8470` for every IPv4 address.
  package init?(_ text: String) {
    guard let colon = text.lastIndex(of: ":"), let port = UInt16(text[colon...].dropFirst()) else { return nil }
    let host = String(text[..<colon].filter { $0 != "[" && $0 != "]" })
    guard let ip = host == "localhost" ? .loopback : IPAddress(host.isEmpty ? "0.0.0.0" : host) else { return nil }
    self.init(ip, port: port)
  }

  package var description: String { ip.isV4 ? "\(ip):\(port)" : "[\(ip)]:\(port)" }

  init(system raw: UnsafeRawPointer) {
    if raw.loadUnaligned(as: sa_family_t.self) == AF_INET {
      let address = raw.loadUnaligned(as: sockaddr_in.self)
      self.init(withUnsafeBytes(of: address.sin_addr, IPAddress.init(octets:)), port: address.sin_port.bigEndian)
    } else {
      let address = raw.loadUnaligned(as: sockaddr_in6.self)
      self.init(withUnsafeBytes(of: address.sin6_addr, IPAddress.init(octets:)), port: address.sin6_port.bigEndian)
    }
  }

  /// Lends the address in the system's form.
  func withSystemForm(_ body: (UnsafePointer<sockaddr>?, socklen_t) -> Int32) -> Int32 {
    func lend(_ address: some Any) -> Int32 {
      withUnsafeBytes(of: address) { body($0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count)) }
    }
    if ip.isV4 {
      var address = sockaddr_in()
      (address.sin_family, address.sin_port) = (sa_family_t(AF_INET), port.bigEndian)
      withUnsafeMutableBytes(of: &address.sin_addr) { $0.copyBytes(from: ip.octets) }
      return lend(address)
    }
    var address = sockaddr_in6()
    (address.sin6_family, address.sin6_port) = (sa_family_t(AF_INET6), port.bigEndian)
    withUnsafeMutableBytes(of: &address.sin6_addr) { $0.copyBytes(from: ip.octets) }
    return lend(address)
  }

  /// Runs a call such as `accept` that fills in an address.
  static func filled(
    by call: (UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32
  ) -> (result: Int32, address: SocketAddress) {
    var (storage, size) = (sockaddr_storage(), socklen_t(MemoryLayout<sockaddr_storage>.size))
    return withUnsafeMutablePointer(to: &storage) { pointer in
      (
        call(UnsafeMutableRawPointer(pointer).assumingMemoryBound(to: sockaddr.self), &size),
        SocketAddress(system: pointer)
      )
    }
  }

  /// A new TCP socket of this address's family.
  func openSocket() throws -> Int32 {
    let kind = Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    let descriptor = socket(ip.isV4 ? AF_INET : AF_INET6, kind, 0)
    guard descriptor >= 0 else { throw SystemError("Cannot open a socket") }
    return descriptor
  }
}

/// Looks a host up. It may block, so it is never called on a loop.
package typealias Resolver = @Sendable (_ host: String, _ port: UInt16) throws -> [SocketAddress]

package let systemResolver: Resolver = { host, port in
  var (hints, first) = (addrinfo(), UnsafeMutablePointer<addrinfo>?.none)
  hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
  let result = getaddrinfo(host, String(port), &hints, &first)
  guard result == 0, let first else {
    throw NetworkError("Cannot look up \(host): \(String(cString: gai_strerror(result)))")
  }
  defer { freeaddrinfo(first) }
  return sequence(first: first) { $0.pointee.ai_next }.map { SocketAddress(system: $0.pointee.ai_addr) }
}

/// A connection that could not be made or has broken, in words.
package struct NetworkError: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}

func enable(_ option: Int32, level: Int32, on socket: Int32) {
  var on: Int32 = 1
  setsockopt(socket, level, option, &on, 4)
}

func pendingError(on socket: Int32) -> Int32 {
  var (code, size) = (Int32(0), socklen_t(4))
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &code, &size)
  return code
}
