extension BinaryInteger {
  /// The digits, with zeros in front until there are `width` of them.
  @inlinable package func padded(to width: Int) -> String {
    let digits = String(self)
    let missing = width - digits.utf8.count
    guard missing > 0 else { return digits }
    return String(repeating: "0", count: missing) + digits
  }

  /// The digits, with commas between the thousands.
  package var grouped: String {
    if self < 0 { return "-" + magnitude.grouped }
    if self < 1000 { return String(self) }
    let thousands = self / 1000
    let rest = self % 1000
    return "\(thousands.grouped),\(rest.padded(to: 3))"
  }
}
