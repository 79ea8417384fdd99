@usableFromInline package typealias Bytes = [UInt8]

extension UInt8 {
  @inlinable package var isDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }

  /// Whether this is an ASCII letter, in either case.
  @inlinable package var isLetter: Bool {
    lowercasedLetter >= UInt8(ascii: "a") && lowercasedLetter <= UInt8(ascii: "z")
  }

  /// Whether this is a space, a tab, a line feed, a vertical tab, a form feed or a carriage return.
  @inlinable package var isBlank: Bool {
    self == UInt8(ascii: " ") || (self >= UInt8(ascii: "\t") && self <= UInt8(ascii: "\r"))
  }

  /// The two cases of an ASCII letter differ in one bit. Setting it turns no other byte into a letter.
  @inlinable var lowercasedLetter: UInt8 { self | 0b10_0000 }
}

extension Collection<UInt8> {
  /// The bytes read as UTF-8, with U+FFFD in place of those that are not valid.
  @inlinable package var text: String { String(decoding: self, as: UTF8.self) }
}

extension Bytes {
  /// Bytes from the system's secure generator.
  package static func random(_ count: Int) -> Bytes {
    var bytes = Bytes()
    while bytes.count < count {
      bytes += UInt64.random(in: 0...UInt64.max).bigEndianBytes
    }
    return Bytes(bytes.prefix(count))
  }
}

extension FixedWidthInteger {
  @inlinable package var bigEndianBytes: [UInt8] { withUnsafeBytes(of: bigEndian) { [UInt8]($0) } }

  @inlinable package init(bigEndianBytes bytes: some Sequence<UInt8>) {
    self = 0
    for byte in bytes {
      self = self << 8 | Self(truncatingIfNeeded: byte)
    }
  }
}
