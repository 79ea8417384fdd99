import Glibc
import TocsinSupport

/// An IPv4 or IPv6 address. IPv4 is held in its IPv6-mapped form, so both spellings of one address are equal.
package struct IPAddress: Hashable, Sendable, CustomStringConvertible {
  private static let v4Size = 4
  private static let v6Size = 16
  /// The bits above the low 32 in an IPv6-mapped IPv4 address, `::ffff:0:0/96`.
  private static let v4Prefix: UInt128 = 0xFFFF

  /// The blocks that look like global addresses and are not.
  private static let nonPublicNetworks = [
    "0.0.0.0/8",  // This network
    "10.0.0.0/8",  // Private
    "100.64.0.0/10",  // Shared by a carrier's customers
    "127.0.0.0/8",  // Loopback
    "169.254.0.0/16",  // Link-local
    "172.16.0.0/12",  // Private
    "192.0.0.0/24",  // Protocol assignments
    "192.168.0.0/16",  // Private
    "198.18.0.0/15",  // Benchmarks
    "224.0.0.0/3",  // Multicast and reserved
    "2001::/32",  // Teredo tunnels
    "2002::/16",  // 6to4 tunnels
  ].compactMap(IPNetwork.init)

  package static let loopback = IPAddress(octets: [127, 0, 0, 1])

  package let bits: UInt128

  init(bits: UInt128) { self.bits = bits }

  init(octets: some Collection<UInt8>) {
    let number = UInt128(bigEndianBytes: octets)
    if octets.count == Self.v4Size {
      bits = (Self.v4Prefix << 32) | number
    } else {
      bits = number
    }
  }

  package init?(_ text: String) {
    let isV6 = Self.isWrittenAsV6(text)
    var octets = Bytes(repeating: 0, count: isV6 ? Self.v6Size : Self.v4Size)
    guard inet_pton(isV6 ? AF_INET6 : AF_INET, text, &octets) == 1 else { return nil }
    self.init(octets: octets)
  }

  static func isWrittenAsV6(_ text: String) -> Bool { text.utf8.contains(UInt8(ascii: ":")) }

  package var isV4: Bool { bits >> 32 == Self.v4Prefix }

  /// Whether the address is in `127.0.0.0/8` or is `::1`.
  package var isLoopback: Bool {
    guard isV4 else { return bits == 1 }
    let firstOctet = UInt8(truncatingIfNeeded: bits >> 24)
    return firstOctet == 127
  }

  /// Whether the address is on the internet at large: not private, shared, link-local, reserved or a tunnel to one of
  /// those.
  package var isPublic: Bool {
    guard isV4 || isGlobalUnicastV6 else { return false }
    return !Self.nonPublicNetworks.contains { $0.contains(self) }
  }

  /// Whether the address is in `2000::/3`.
  private var isGlobalUnicastV6: Bool { bits >> 125 == 1 }

  /// Whether the address is `0.0.0.0` or `::`, which stand for every address of the machine.
  package var isUnspecified: Bool { octets.allSatisfy { $0 == 0 } }

  /// What counts as one client for limits: an IPv4 address, or the /64 that an IPv6 subscriber is given.
  package var subscriber: IPAddress {
    guard !isV4 else { return self }
    let network = bits >> 64
    return IPAddress(bits: network << 64)
  }

  var octets: Bytes { Bytes(bits.bigEndianBytes.suffix(isV4 ? Self.v4Size : Self.v6Size)) }

  var family: Int32 { isV4 ? AF_INET : AF_INET6 }

  package var description: String {
    var buffer = [CChar](repeating: 0, count: Int(INET6_ADDRSTRLEN))
    inet_ntop(family, octets, &buffer, socklen_t(INET6_ADDRSTRLEN))
    let characters = buffer.prefix { $0 != 0 }
    return characters.map(UInt8.init(bitPattern:)).text
  }
}
