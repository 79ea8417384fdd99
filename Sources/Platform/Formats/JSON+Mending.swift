import TocsinSupport

/// Rewrites the odd values that jansson refuses, so that one of them does not cost a whole document.
struct JSONMender {
  private static let quote = UInt8(ascii: "\"")
  private static let backslash = UInt8(ascii: "\\")
  /// Bytes of an escape such as `\u0041`.
  private static let escapeLength = 6
  /// A number with fewer bytes and no exponent always fits.
  private static let longNumber = 19
  /// Python writes these, although JSON has no such values.
  private static let nonNumbers = ["NaN", "Infinity", "-Infinity"].map(\.bytes)

  private var input: ArraySlice<UInt8>
  private var output = Bytes()

  /// A control character in a text becomes a space, and half a surrogate pair U+FFFD. A whole number beyond 64 bits
  /// becomes a fraction, and a number beyond any fraction null.
  static func mended(_ text: ArraySlice<UInt8>) -> Bytes {
    var mender = JSONMender(input: text)
    mender.output.reserveCapacity(text.count)
    while let byte = mender.input.first {
      if byte == quote {
        mender.copyString()
      } else if let word = nonNumbers.first(where: { mender.input.starts(with: $0) }) {
        mender.replace(word.count, with: "null")
      } else if byte.isDigit || byte == UInt8(ascii: "-") {
        mender.copyNumber()
      } else {
        mender.copy(1)
      }
    }
    return mender.output
  }

  private mutating func copy(_ count: Int) {
    output += input.prefix(count)
    input = input.dropFirst(count)
  }

  private mutating func replace(_ count: Int, with text: String) {
    output += text.utf8
    input = input.dropFirst(count)
  }

  private mutating func copyNumber() {
    let number = input.prefix { $0.isDigit || $0 == UInt8(ascii: ".") || "+-eE".utf8.contains($0) }
    guard number.count >= Self.longNumber || number.contains(where: \.isLetter) else { return copy(number.count) }
    guard Int64(number.text) == nil, let value = Double(number.text) else { return copy(number.count) }
    replace(number.count, with: value.isFinite ? "\(value)" : "null")
  }

  private mutating func copyString() {
    copy(1)
    while let byte = input.first, byte != Self.quote {
      if byte == Self.backslash {
        copyEscape()
      } else if byte < UInt8(ascii: " ") {
        replace(1, with: " ")
      } else {
        copy(input.prefix { $0 >= UInt8(ascii: " ") && $0 != Self.quote && $0 != Self.backslash }.count)
      }
    }
    copy(1)
  }

  private mutating func copyEscape() {
    guard let unit = escapedUnit(at: 0) else { return copy(2) }
    if UTF16.isLeadSurrogate(unit), escapedUnit(at: Self.escapeLength).map(UTF16.isTrailSurrogate) == true {
      copy(2 * Self.escapeLength)
    } else if unit == 0 || UTF16.isSurrogate(unit) {
      replace(Self.escapeLength, with: unit == 0 ? " " : "\u{FFFD}")
    } else {
      copy(Self.escapeLength)
    }
  }

  private func escapedUnit(at offset: Int) -> UInt16? {
    let escape = input.dropFirst(offset).prefix(Self.escapeLength)
    guard escape.count == Self.escapeLength, escape.starts(with: "\\u".utf8) else { return nil }
    return UInt16(escape.dropFirst(2).text, radix: 16)
  }
}
