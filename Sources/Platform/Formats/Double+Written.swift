import TocsinSupport

extension Double {
  /// East Asian keyboards type ASCII's characters in these full-width forms, which are in the same order.
  private static let fullWidthForms: ClosedRange<Unicode.Scalar> = "！"..."～"
  private static let distanceToFullWidth: UInt32 = 0xFEE0

  /// A number as a spreadsheet writes it, with a decimal point or a decimal comma.
  package init?(written text: String) {
    self.init(text.unicodeScalars.map(Self.plainByte).text)
  }

  /// A character that has no ASCII form becomes a byte that is part of no number.
  private static func plainByte(for scalar: Unicode.Scalar) -> UInt8 {
    let minusSign: Unicode.Scalar = "\u{2212}"
    if scalar == minusSign { return UInt8(ascii: "-") }
    let value = fullWidthForms.contains(scalar) ? scalar.value - distanceToFullWidth : scalar.value
    let byte = UInt8(clamping: value)
    return byte == UInt8(ascii: ",") ? UInt8(ascii: ".") : byte
  }
}
