import TocsinFormats
import TocsinSupport

extension PhoneNumber.Facts {
  /// Reads a number as offices and spreadsheets write it: with a label, with 00 for the plus, as a decimal, or beside a
  /// second number. Of several, it takes the first that is no landline.
  package init(written field: Field, in home: PhoneRegion?) throws(Problem) {
    let text = try field.stringOrDigits(limit: 200).trimmed
    // Nearly every number is plain, and a regular expression takes longer than all else that is done with a row.
    let isPlain = text.utf8.allSatisfy { $0.isDigit || "+ ()-".utf8.contains($0) }
    if !isPlain { try field.checkNotRounded() }
    // A slash can stand within one number, or between two.
    let candidates =
      isPlain
      ? [text] : ([text] + text.split(separator: #/[/;,|\n]| (?:or|o|y|i) /#).map(String.init)).map(Self.unlabelled)
    let numbers = candidates.compactMap { Self(of: $0.hasPrefix("00") ? "+" + $0.dropFirst(2) : $0, in: home) }
    let dialable = numbers.filter { !$0.hasExtension }
    guard let chosen = dialable.first(where: { !$0.isLandline }) ?? dialable.first ?? numbers.first else {
      let cure =
        home == nil
        ? "Start it with + and its country's code, or set `phone_region`."
        : "A number of another country starts with + and that country's code."
      throw field.refusal("is not a whole telephone number. \(cure)")
    }
    guard !chosen.hasExtension else { throw field.refusal("has an extension, which no text or call can reach.") }
    self = chosen
  }

  private static func unlabelled(_ written: String) -> String {
    let isExtensionMarked = written.contains(/(?i)[0-9][ ,(]*(x|ext[a-zó]*)[.: ]*[0-9]/)
    guard !isExtensionMarked else { return written }
    // The library would read the letters of a label as the keys that they stand on.
    let withoutLabels = written.replacing(/^[^0-9+]+/, with: "").replacing(/[^0-9]+$/, with: "")
    guard !withoutLabels.contains(where: \.isLetter) else { return "" }
    let isDecimal = withoutLabels.wholeMatch(of: /[0-9]{7,}[.,]0{1,2}/) != nil
    return isDecimal ? String(withoutLabels.prefix(while: \.isNumber)) : withoutLabels
  }
}
