import FoundationEssentials

@usableFromInline package typealias Bytes = [UInt8]

extension UInt8 {
  @inlinable package var isDigit: Bool { self &- 48 < 10 }
  @inlinable package var isLetter: Bool { (self | 32) &- 97 < 26 }
  @inlinable package var isBlank: Bool { self == 32 || self &- 9 < 5 }

  /// The value of this hexadecimal digit, in either case.
  @inlinable package var hexValue: UInt8? { isDigit ? self - 48 : (self | 32) &- 97 < 6 ? (self | 32) - 87 : nil }

  /// The lower-case digit for the low four bits.
  @inlinable package var hexDigit: UInt8 { self & 15 < 10 ? self & 15 &+ 48 : self & 15 &+ 87 }
}

extension Collection<UInt8> {
  /// Read as UTF-8, with U+FFFD for what is not.
  @inlinable package var text: String { String(decoding: self, as: UTF8.self) }

  @inlinable package var hex: String {
    var digits = Bytes()
    digits.reserveCapacity(count * 2)
    for byte in self {
      digits.append((byte >> 4).hexDigit)
      digits.append(byte.hexDigit)
    }
    return digits.text
  }

  package var base64: String { Data(self).base64EncodedString() }

  /// Base64 for URLs, without padding.
  package var base64URL: String { base64.utf8.filter { $0 != 61 }.map { $0 == 43 ? 45 : $0 == 47 ? 95 : $0 }.text }
}

extension Bytes {
  @inlinable package init?(hex digits: some Collection<UInt8>) {
    guard digits.count.isMultiple(of: 2) else { return nil }
    self.init()
    reserveCapacity(digits.count / 2)
    var rest = digits.makeIterator()
    while let first = rest.next() {
      guard let high = first.hexValue, let low = rest.next()?.hexValue else { return nil }
      append(high << 4 | low)
    }
  }

  /// Reads either base64 alphabet, padded or not.
  package init?(base64 text: some StringProtocol) {
    var digits = text.utf8.map { $0 == 45 ? 43 : $0 == 95 ? 47 : $0 }
    digits += repeatElement(61, count: (4 - digits.count % 4) % 4)
    guard let data = Data(base64Encoded: Data(digits)) else { return nil }
    self.init(data)
  }

  /// Bytes from the system's secure generator.
  package static func random(_ count: Int) -> Bytes {
    var bytes = Bytes()
    while bytes.count < count { bytes += UInt64.random(in: 0...UInt64.max).bigEndianBytes }
    return Bytes(bytes.prefix(count))
  }
}

extension FixedWidthInteger {
  @inlinable package var bigEndianBytes: [UInt8] { withUnsafeBytes(of: bigEndian) { [UInt8]($0) } }

  @inlinable package init(bigEndianBytes bytes: some Sequence<UInt8>) {
    self = bytes.reduce(0) { $0 << 8 | Self(truncatingIfNeeded: $1) }
  }
}
