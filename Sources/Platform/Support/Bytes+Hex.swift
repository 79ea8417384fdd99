extension UInt8 {
  /// The value of this hexadecimal digit, in either case.
  @inlinable package var hexValue: UInt8? {
    if isDigit { return self - UInt8(ascii: "0") }
    let letter = lowercasedLetter
    guard letter >= UInt8(ascii: "a"), letter <= UInt8(ascii: "f") else { return nil }
    return letter - UInt8(ascii: "a") + 10
  }

  /// The lower-case digit for the low four bits.
  @inlinable package var hexDigit: UInt8 {
    let value = self & 0x0F
    if value < 10 { return UInt8(ascii: "0") + value }
    return UInt8(ascii: "a") + (value - 10)
  }
}

extension Collection<UInt8> {
  @inlinable package var hex: String {
    var digits = Bytes()
    digits.reserveCapacity(count * 2)
    for byte in self {
      digits.append((byte >> 4).hexDigit)
      digits.append(byte.hexDigit)
    }
    return digits.text
  }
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
}
