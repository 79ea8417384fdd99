import FoundationEssentials

private let padding = UInt8(ascii: "=")

extension Collection<UInt8> {
  package var base64: String { Data(self).base64EncodedString() }

  /// Base64 for URLs, without padding.
  package var base64URL: String {
    let digits = base64.utf8.filter { $0 != padding }
    return digits.map(inURLAlphabet).text
  }
}

extension Bytes {
  /// Reads either base64 alphabet, padded or not.
  package init?(base64 text: some StringProtocol) {
    var digits = text.utf8.map(inStandardAlphabet)
    while !digits.count.isMultiple(of: 4) {
      digits.append(padding)
    }
    guard let data = Data(base64Encoded: Data(digits)) else { return nil }
    self.init(data)
  }
}

private func inURLAlphabet(_ digit: UInt8) -> UInt8 {
  switch digit {
  case UInt8(ascii: "+"): UInt8(ascii: "-")
  case UInt8(ascii: "/"): UInt8(ascii: "_")
  default: digit
  }
}

private func inStandardAlphabet(_ digit: UInt8) -> UInt8 {
  switch digit {
  case UInt8(ascii: "-"): UInt8(ascii: "+")
  case UInt8(ascii: "_"): UInt8(ascii: "/")
  default: digit
  }
}
