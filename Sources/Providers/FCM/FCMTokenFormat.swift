import TocsinFormats
import TocsinModel
import TocsinSupport

/// A registration token, or a Firebase Installation ID. Both are stored as their text.
struct FCMTokenFormat: AddressFormat {
  /// Marks a Firebase Installation ID, which FCM takes in place of a token.
  static let installationPrefix = "fid:"
  private static let shortestToken = 20

  func read(_ field: Field, for channel: Channel) throws(Problem) -> Bytes {
    let token = try field.string(limit: 2048).trimmed.bytes
    guard token.count >= Self.shortestToken, token.allSatisfy(Self.isAllowed) else {
      throw field.refusal(
        "is not an FCM token, which has 20 or more letters, digits, dashes, underscores and colons.", code: "bad_token")
    }
    return token
  }

  func text(of address: Bytes) -> String {
    address.text
  }

  private static func isAllowed(_ byte: UInt8) -> Bool {
    byte.isLetter || byte.isDigit || "-_:.".utf8.contains(byte)
  }
}
