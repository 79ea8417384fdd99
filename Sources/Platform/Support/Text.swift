private let baseLetters = Dictionary(
  uniqueKeysWithValues: zip(
    "àáâãäåāăąçćčďđèéêëēėęěğìíîïīıłñńňòóôõöøōőřśşšșţťțùúûüūůűýÿźżž’".unicodeScalars,
    "aaaaaaaaacccddeeeeeeeegiiiiiilnnnoooooooorsssstttuuuuuuuyyzzz'".unicodeScalars))

extension StringProtocol {
  /// Without the white space at either end.
  @inlinable package var trimmed: String {
    let scalars = unicodeScalars
    guard let first = scalars.firstIndex(where: { !$0.properties.isWhitespace }),
      let last = scalars.lastIndex(where: { !$0.properties.isWhitespace })
    else { return "" }
    return String(self[first..<scalars.index(after: last)])
  }

  /// In quotes and cut short, to echo a user's input in an error.
  package var quoted: String {
    let start = unicodeScalars.prefix(60).map { $0.properties.generalCategory == .control ? "\u{FFFD}" : $0 }
    return "\"\(String(String.UnicodeScalarView(start)))\(unicodeScalars.dropFirst(60).isEmpty ? "" : "…")\""
  }

  @inlinable package var bytes: Bytes { Bytes(utf8) }

  @inlinable package var nonEmpty: Self? { isEmpty ? nil : self }

  /// In lower case and without the accents of Latin letters, for a search.
  package var folded: String {
    var plain = String.UnicodeScalarView()
    for scalar in lowercased().unicodeScalars where !(0x300...0x36F).contains(scalar.value) {
      plain.append(scalar.isASCII ? scalar : baseLetters[scalar] ?? scalar)
    }
    return String(plain)
  }

  /// At most `limit` bytes, ending between graphemes.
  package func cut(to limit: Int) -> String {
    guard utf8.count > limit else { return String(self) }
    var left = limit - 3
    return prefix { grapheme in
      left -= grapheme.utf8.count
      return left >= 0
    } + "…"
  }

  /// The text on both sides of the first `separator`, or nil if there is none.
  @inlinable package func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
    guard let index = unicodeScalars.firstIndex(of: separator) else { return nil }
    return (String(self[..<index]), String(self[unicodeScalars.index(after: index)...]))
  }
}

extension BinaryInteger {
  @inlinable package func padded(to width: Int) -> String {
    let digits = String(self)
    return String(repeating: "0", count: Swift.max(0, width - digits.utf8.count)) + digits
  }

  /// With commas between the thousands.
  package var grouped: String {
    if self < 0 { return "-" + magnitude.grouped }
    return self < 1000 ? String(self) : "\((self / 1000).grouped),\((self % 1000).padded(to: 3))"
  }
}

extension Comparable {
  @inlinable package func clamped(to range: ClosedRange<Self>) -> Self {
    min(max(self, range.lowerBound), range.upperBound)
  }
}

extension Array {
  /// Consecutive runs of at most `size` elements.
  @inlinable package func chunks(of size: Int) -> [ArraySlice<Element>] {
    stride(from: 0, to: count, by: size).map { self[$0..<Swift.min($0 + size, count)] }
  }
}
