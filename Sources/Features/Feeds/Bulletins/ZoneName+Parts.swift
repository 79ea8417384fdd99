import TocsinModel

/// How the codes of the United States stand to each other. A SAME code has one digit for the part of a county, two for
/// the state and three for the county. A UGC code has two letters for the state, a C or a Z, and three digits.
extension ZoneName {
  private static let sameLength = 6

  private var isSAME: Bool { scheme == "SAME" && code.count == Self.sameLength }

  /// Fire weather zones have the codes of forecast zones, and other outlines.
  var asFireZone: ZoneName? { scheme == "UGC" ? ZoneName(scheme: "UGC-FIRE", code: code) : nil }

  /// Set for a part of a county.
  var wholeCounty: ZoneName? {
    isSAME && !code.hasPrefix("0") ? ZoneName(scheme: scheme, code: "0" + code.dropFirst()) : nil
  }

  /// For a whole state or the whole country, how the names of its counties or zones start.
  var prefixOfParts: ZoneName? {
    if isSAME, code.hasSuffix("000") {
      let state = code.dropFirst().prefix(2)
      return ZoneName(scheme: scheme, code: state == "00" ? "0" : "0" + state)
    }
    guard scheme == "UGC", code.hasSuffix("000") || code.hasSuffix("ALL") else { return nil }
    return ZoneName(scheme: scheme, code: String(code.dropLast(3)))
  }

  /// Whether a warning for this code concerns the other zone.
  func concerns(_ other: ZoneName) -> Bool {
    if other == self || other == wholeCounty || other.wholeCounty == self { return true }
    guard let prefix = prefixOfParts else { return false }
    return (other.wholeCounty ?? other).description.hasPrefix(prefix.description)
  }
}
