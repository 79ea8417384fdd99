import TocsinCUTF8Proc

extension StringProtocol {
  /// The text in lower case and without the accents of Latin letters, for a search.
  ///
  /// Folded text is stored, so a change here hides the rows that were folded before it.
  package var folded: String {
    var plain = String.UnicodeScalarView()
    for scalar in lowercased().unicodeScalars {
      if scalar.isASCII {
        plain.append(scalar)
      } else if !Folding.combiningAccents.contains(scalar) {
        let letter = Folding.withoutAccents(scalar)
        plain.append(Folding.plainForms[letter] ?? letter)
      }
    }
    return String(plain)
  }
}

private enum Folding {
  /// These accents are typed as characters of their own, after their letter.
  static let combiningAccents: ClosedRange<Unicode.Scalar> = "\u{300}"..."\u{36F}"

  /// Unicode does not take these apart, but people type the plain form for them.
  static let plainForms: [Unicode.Scalar: Unicode.Scalar] = ["ł": "l", "đ": "d", "ø": "o", "ı": "i", "’": "'"]

  /// Latin Extended-B ends here. In other scripts a mark often makes another letter, such as й or が, and so it stays.
  private static let lastLatinLetter: Unicode.Scalar = "\u{24F}"

  /// No character has more parts than this in Unicode's canonical decomposition.
  private static let partLimit = 4

  /// The Latin letter on which `scalar` is built, or else `scalar` itself.
  static func withoutAccents(_ scalar: Unicode.Scalar) -> Unicode.Scalar {
    guard let base = firstPart(of: scalar), base <= lastLatinLetter, base.properties.isAlphabetic else { return scalar }
    return base
  }

  private static func firstPart(of scalar: Unicode.Scalar) -> Unicode.Scalar? {
    withUnsafeTemporaryAllocation(of: Int32.self, capacity: partLimit) { parts in
      let count = utf8proc_decompose_char(Int32(scalar.value), parts.baseAddress, partLimit, UTF8PROC_DECOMPOSE, nil)
      guard (1...partLimit).contains(count) else { return nil }
      return Unicode.Scalar(UInt32(bitPattern: parts[0]))
    }
  }
}
