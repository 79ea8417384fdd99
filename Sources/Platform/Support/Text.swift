extension StringProtocol {
  /// The text without the white space at either end.
  @inlinable package var trimmed: String {
    let scalars = unicodeScalars
    guard let first = scalars.firstIndex(where: { !$0.properties.isWhitespace }),
      let last = scalars.lastIndex(where: { !$0.properties.isWhitespace })
    else { return "" }
    return String(self[first..<scalars.index(after: last)])
  }

  /// The text in quotes, cut short and without control characters, to echo a user's input in an error.
  package var quoted: String {
    let scalarLimit = 60
    var shown = String.UnicodeScalarView()
    for scalar in unicodeScalars.prefix(scalarLimit) {
      let isControl = scalar.properties.generalCategory == .control
      shown.append(isControl ? "\u{FFFD}" : scalar)
    }
    let ellipsis = unicodeScalars.dropFirst(scalarLimit).isEmpty ? "" : "…"
    return "\"\(String(shown))\(ellipsis)\""
  }

  @inlinable package var bytes: Bytes { Bytes(utf8) }

  @inlinable package var nonEmpty: Self? { isEmpty ? nil : self }

  /// The text in at most `limit` bytes. A longer one is cut between graphemes, and ends in an ellipsis.
  package func cut(to limit: Int) -> String {
    guard utf8.count > limit else { return String(self) }
    let ellipsis = "…"
    var bytesLeft = limit - ellipsis.utf8.count
    let kept = prefix { grapheme in
      bytesLeft -= grapheme.utf8.count
      return bytesLeft >= 0
    }
    return String(kept) + ellipsis
  }

  /// The text on both sides of the first `separator`, or nil if there is none.
  @inlinable package func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
    guard let index = unicodeScalars.firstIndex(of: separator) else { return nil }
    let before = String(self[..<index])
    let after = String(self[unicodeScalars.index(after: index)...])
    return (before, after)
  }
}
