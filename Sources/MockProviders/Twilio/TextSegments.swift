/// How a network splits a text, by 3GPP TS 23.038 and 23.040.
enum TextSegments {
  /// The units that one segment holds. Joining segments takes a header in each.
  private struct Capacity {
    let alone: Int
    let joined: Int
  }

  private static let sevenBit = Capacity(alone: 160, joined: 153)
  private static let sixteenBit = Capacity(alone: 70, joined: 67)

  private static let basicAlphabet = Set(
    """
    @£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !"#¤%&'()*+,-./0123456789:;<=>?\
    ¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà
    """.unicodeScalars)
  /// Each of these takes two units.
  private static let extendedAlphabet = Set("\u{C}^{}\\[~]|€".unicodeScalars)

  static func count(in text: String) -> Int {
    let scalars = text.unicodeScalars
    guard scalars.allSatisfy({ basicAlphabet.contains($0) || extendedAlphabet.contains($0) }) else {
      return count(sizes: scalars.map(\.utf16.count), capacity: sixteenBit)
    }
    return count(sizes: scalars.map { extendedAlphabet.contains($0) ? 2 : 1 }, capacity: sevenBit)
  }

  /// A character of two units is never split between segments.
  private static func count(sizes: [Int], capacity: Capacity) -> Int {
    guard sizes.reduce(0, +) > capacity.alone else { return 1 }
    var segments = 0
    var room = 0
    for size in sizes {
      if size > room {
        segments += 1
        room = capacity.joined
      }
      room -= size
    }
    return segments
  }
}
