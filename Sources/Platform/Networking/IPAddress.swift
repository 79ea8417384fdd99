import Glibc
import TocsinSupport

/// An IPv4 or IPv6 address. IPv4 is held in its IPv6-mapped form, so both spellings of one address are equal.
package struct IPAddress: Hashable, Sendable, CustomStringConvertible {
  package let bits: UInt128

  init(bits: UInt128) { self.bits = bits }

  init(octets: some Collection<UInt8>) {
    bits = UInt128(bigEndianBytes: octets) | (octets.count == 4 ? 0xFFFF << 32 : 0)
  }

  package init?(_ text: String) {
    let isV6 = text.utf8.contains(58)
    var octets = Bytes(repeating: 0, count: isV6 ? 16 : 4)
    guard inet_pton(isV6 ? AF_INET6 : AF_INET, text, &octets) == 1 else { return nil }
    self.init(octets: octets)
  }

  package static let loopback = IPAddress(octets: [127, 0, 0, 1])

  package var isV4: Bool { bits >> 32 == 0xFFFF }
  package var isLoopback: Bool { isV4 ? bits >> 24 & 0xFF == 127 : bits == 1 }
  /// Whether it is on the internet at large: not private, shared, link-local, reserved or a tunnel to one of those.
  package var isPublic: Bool {
    (isV4 || bits >> 125 == 1) && !Self.special.contains { $0.contains(self) }
  }

  private static let special = [
    "0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24",
    "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3", "2001::/32", "2002::/16",
  ].compactMap(IPNetwork.init)

  /// `0.0.0.0` or `::`, which stand for every address of the machine.
  package var isUnspecified: Bool { octets.allSatisfy { $0 == 0 } }
  var octets: Bytes { Bytes(bits.bigEndianBytes.suffix(isV4 ? 4 : 16)) }

  /// What counts as one client for limits: an IPv4 address, or the /64 that an IPv6 subscriber is given.
  package var subscriber: IPAddress { isV4 ? self : IPAddress(bits: (bits >> 64) << 64) }

  package var description: String {
    var text = [CChar](repeating: 0, count: 46)
    inet_ntop(isV4 ? AF_INET : AF_INET6, octets, &text, 46)
    return text.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)).text
  }
}

/// A block of addresses, such as `10.8.0.0/16`. A bare address is a block of one.
package struct IPNetwork: Hashable, Sendable {
  private let base: UInt128
  private let hostBits: Int

  package init?(_ text: String) {
    let parts = text.cut(at: "/")
    guard let address = IPAddress(parts?.before ?? text) else { return nil }
    let width = text.utf8.contains(58) ? 128 : 32
    guard let prefix = parts.map({ Int($0.after) }) ?? width, (0...width).contains(prefix) else { return nil }
    (base, hostBits) = (address.bits, width - prefix)
  }

  package func contains(_ address: IPAddress) -> Bool { (address.bits ^ base) >> hostBits == 0 }
}
