import Glibc
import TocsinSupport

/// An address and a port.
package struct SocketAddress: Hashable, Sendable, CustomStringConvertible {
  package let ip: IPAddress
  package let port: UInt16

  package init(_ ip: IPAddress, port: UInt16) {
    self.ip = ip
    self.port = port
  }

  /// Reads `127.0.0.1:8470`, `[::1]:8470`, `localhost:8470`, or `:8470` for every IPv4 address.
  package init?(_ text: String) {
    guard let colon = text.lastIndex(of: ":"),
      let port = UInt16(text[colon...].dropFirst()),
      let ip = Self.address(ofHost: text[..<colon].withoutBrackets)
    else { return nil }
    self.init(ip, port: port)
  }

  private static func address(ofHost host: String) -> IPAddress? {
    switch host {
    case "localhost": IPAddress.loopback
    case "": IPAddress("0.0.0.0")
    default: IPAddress(host)
    }
  }

  package var description: String { ip.isV4 ? "\(ip):\(port)" : "[\(ip)]:\(port)" }
}

// MARK: The system's form

extension SocketAddress {
  /// What a system call returned, and the address that it filled in.
  struct Filled {
    let result: Int32
    let address: SocketAddress
  }

  /// Reads a `sockaddr_in` or a `sockaddr_in6`.
  init(system raw: UnsafeRawPointer) {
    if raw.loadUnaligned(as: sa_family_t.self) == AF_INET {
      let address = raw.loadUnaligned(as: sockaddr_in.self)
      let ip = withUnsafeBytes(of: address.sin_addr, IPAddress.init(octets:))
      self.init(ip, port: address.sin_port.bigEndian)
    } else {
      let address = raw.loadUnaligned(as: sockaddr_in6.self)
      let ip = withUnsafeBytes(of: address.sin6_addr, IPAddress.init(octets:))
      self.init(ip, port: address.sin6_port.bigEndian)
    }
  }

  /// Lends the address to a call such as `connect` or `bind`.
  func withSystemForm(_ call: (UnsafePointer<sockaddr>?, socklen_t) -> Int32) -> Int32 {
    func lend(_ bytes: UnsafeRawBufferPointer) -> Int32 {
      call(bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t(bytes.count))
    }
    return ip.isV4 ? withUnsafeBytes(of: systemV4, lend) : withUnsafeBytes(of: systemV6, lend)
  }

  private var systemV4: sockaddr_in {
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = port.bigEndian
    withUnsafeMutableBytes(of: &address.sin_addr) { $0.copyBytes(from: ip.octets) }
    return address
  }

  private var systemV6: sockaddr_in6 {
    var address = sockaddr_in6()
    address.sin6_family = sa_family_t(AF_INET6)
    address.sin6_port = port.bigEndian
    withUnsafeMutableBytes(of: &address.sin6_addr) { $0.copyBytes(from: ip.octets) }
    return address
  }

  /// Runs a call such as `accept` that fills in an address.
  static func filled(by call: (UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32) -> Filled {
    var storage = sockaddr_storage()
    var size = socklen_t(MemoryLayout<sockaddr_storage>.size)
    return withUnsafeMutablePointer(to: &storage) { pointer in
      let result = call(UnsafeMutableRawPointer(pointer).assumingMemoryBound(to: sockaddr.self), &size)
      return Filled(result: result, address: SocketAddress(system: pointer))
    }
  }

  /// A new non-blocking TCP socket of this address's family.
  func openSocket() throws -> Int32 {
    let kind = Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    let descriptor = socket(ip.family, kind, 0)
    guard descriptor >= 0 else { throw SystemError("Cannot open a socket") }
    return descriptor
  }
}

extension StringProtocol {
  /// A host without the brackets that a URL puts around an IPv6 address.
  var withoutBrackets: String { String(self).filter { $0 != "[" && $0 != "]" } }
}
