/// A text as the mobile network carries and bills it (3GPP TS 23.038 and 23.040).
package struct SegmentedText: Sendable {
  private static let gsmLetters = Set(
    """
    @£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !"#¤%&'()*+,-./0123456789:;<=>?\
    ¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà
    """.unicodeScalars)
  /// Each of these takes two places.
  private static let gsmExtension = Set("^{}\\[~]|€\u{C}".unicodeScalars)

  /// Whether it fits the GSM alphabet. Any other text goes as UCS-2, and takes over twice the segments.
  package let isGSM: Bool
  package let segments: [String]

  package init(_ text: String) {
    let isGSM = text.unicodeScalars.allSatisfy { Self.gsmLetters.contains($0) || Self.gsmExtension.contains($0) }
    func places(of scalar: Unicode.Scalar) -> Int {
      guard isGSM else { return scalar.utf16.count }
      return Self.gsmExtension.contains(scalar) ? 2 : 1
    }
    self.isGSM = isGSM
    let placesAlone = isGSM ? 160 : 70
    guard text.unicodeScalars.map(places).reduce(0, +) > placesAlone else {
      segments = [text]
      return
    }

    // The header that joins segments takes some of their room.
    let placesJoined = isGSM ? 153 : 67
    var segments = [""]
    var used = 0
    for scalar in text.unicodeScalars {
      if used + places(of: scalar) > placesJoined {
        segments.append("")
        used = 0
      }
      segments[segments.count - 1].unicodeScalars.append(scalar)
      used += places(of: scalar)
    }
    self.segments = segments
  }
}
