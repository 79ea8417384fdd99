import Cryptography
import Support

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

  package func text(_ kind: Kind, _ row: Int64) -> String {
    cipher.encrypt(UInt128(kind.rawValue) << 64 | UInt128(UInt64(bitPattern: row))).bigEndianBytes.hex
  }

  /// Nil for anything that `text` did not make for this kind.
  package func row(_ kind: Kind, _ text: some StringProtocol) -> Int64? {
    guard text.utf8.count == 32, let bytes = Bytes(hex: text.utf8) else { return nil }
    let block = cipher.decrypt(UInt128(bigEndianBytes: bytes))
    return block >> 64 == kind.rawValue ? Int64(truncatingIfNeeded: block) : nil
  }
}
