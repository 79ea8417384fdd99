import TocsinCryptography
import TocsinSupport

/// Turns row numbers into ids that cannot be guessed or counted, and back, with no index to keep.
package struct PublicIDs: Sendable {
  /// The values are part of every id that was given out, so they never change.
  package enum Kind: UInt64, Sendable {
    case device = 1
    case alert = 2
    case key = 3
    case cursor = 4
    case event = 5
    case person = 6
    case session = 7
    case letter = 8
    case link = 9
    case zone = 10
    case bookmark = 11
    case template = 12
    case checkIn = 13
    case help = 14
    case conversation = 15
    case message = 16
    case hazard = 17
    case place = 18
    case file = 19
    case run = 20
  }

  private let cipher: BlockCipher

  package init(key: Bytes) throws { cipher = try BlockCipher(key: key) }

  package func text(_ kind: Kind, _ row: Int64) -> String { seal(row, under: kind.rawValue) }

  /// Nil for anything that `text` did not make for this kind.
  package func row(_ kind: Kind, _ text: some StringProtocol) -> Int64? { open(text, under: kind.rawValue) }

  /// A cursor that only the list of that name takes.
  package func cursor(at position: Int64, in list: String) -> String { seal(position, under: Self.tag(of: list)) }

  /// Nil for anything that `cursor` did not make for this list.
  package func position(ofCursor text: String, in list: String) -> Int64? {
    if let position = open(text, under: Self.tag(of: list)) { return position }
    // A cursor of release 0.1 names no list, so it counts only at a position that every list can take.
    return row(.cursor, text).flatMap { $0 >= 0 ? $0 : nil }
  }

  /// The top bit keeps it apart from every `Kind`.
  private static func tag(of list: String) -> UInt64 { UInt64(bigEndianBytes: sha256(list.bytes).prefix(8)) | 1 << 63 }

  private func seal(_ number: Int64, under tag: UInt64) -> String {
    cipher.encrypt(UInt128(tag) << 64 | UInt128(UInt64(bitPattern: number))).bigEndianBytes.hex
  }

  private func open(_ text: some StringProtocol, under tag: UInt64) -> Int64? {
    guard text.utf8.count == 32, let bytes = Bytes(hex: text.utf8) else { return nil }
    let block = cipher.decrypt(UInt128(bigEndianBytes: bytes))
    return block >> 64 == tag ? Int64(truncatingIfNeeded: block) : nil
  }
}
