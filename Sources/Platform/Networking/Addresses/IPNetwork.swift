import TocsinSupport

/// A block of addresses, such as `10.8.0.0/16`. A bare address is a block of one.
package struct IPNetwork: Hashable, Sendable {
  private let base: UInt128
  /// How many low bits may differ between the addresses of the block.
  private let hostBits: Int

  package init?(_ text: String) {
    let parts = text.cut(at: "/")
    guard let address = IPAddress(parts?.before ?? text) else { return nil }
    base = address.bits

    guard let parts else {
      hostBits = 0
      return
    }
    let addressBits = IPAddress.isWrittenAsV6(text) ? 128 : 32
    guard let prefixBits = Int(parts.after), (0...addressBits).contains(prefixBits) else { return nil }
    hostBits = addressBits - prefixBits
  }

  package func contains(_ address: IPAddress) -> Bool {
    let differingBits = address.bits ^ base
    return differingBits >> hostBits == 0
  }
}
