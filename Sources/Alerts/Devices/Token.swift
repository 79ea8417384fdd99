import TocsinFormats
import TocsinSupport

/// Reads tokens in the forms in which apps send them, and says what went wrong with the rest.
package enum Token {
  /// Apple's are 64 to 200 digits so far, and Apple promises no length.
  private static let digits = 32...512

  package static func apns(_ field: Field) throws(Problem) -> Bytes {
    let text = try field.string(limit: 4096).trimmed
    var core = text.bytes[...]
    if core.first == UInt8(ascii: "<"), core.last == UInt8(ascii: ">") { core = core.dropFirst().dropLast() }
    let compact = core.contains(32) ? core.filter { $0 != 32 } : Bytes(core)
    guard digits.contains(compact.count), let token = Bytes(hex: compact) else {
      throw field.refusal("is not an APNs token. \(hint(for: text, compact: compact))", code: "bad_token")
    }
    return token
  }

  /// Marks a Firebase Installation ID, which FCM takes in place of a token.
  package static let installationPrefix = "fid:"

  package static func fcm(_ field: Field) throws(Problem) -> Bytes {
    let token = try field.string(limit: 2048).trimmed.bytes
    guard token.count >= 20, token.allSatisfy({ $0.isLetter || $0.isDigit || "-_:.".utf8.contains($0) }) else {
      throw field.refusal(
        "is not an FCM token, which has 20 or more letters, digits, dashes, underscores and colons.", code: "bad_token")
    }
    return token
  }

  /// A stored token in the form that registration takes.
  package static func text(_ token: Bytes, of platform: Platform) -> String {
    platform == .apns ? token.hex : platform == .webpush ? Subscription(token: token).json.description : token.text
  }

  private static func hint(for text: String, compact: Bytes) -> String {
    if text.contains("length") || text.contains("...") {
      return "It is the description of the token's Data, which iOS shortens. Send each byte as two hex digits."
    }
    if ["(null)", "null", "nil", "undefined"].contains(text.lowercased()) {
      return "The app sent it before iOS had given it one."
    }
    if text.contains(":") { return "It looks like an FCM token, whose platform is fcm." }
    if text.uppercased().contains("E+") { return "A spreadsheet took it for a number. Format the column as text." }
    guard compact.allSatisfy({ $0.hexValue != nil }) else { return "Send each byte as two hex digits." }
    return "It has \(compact.count) digits, and needs an even number from \(digits.lowerBound) to \(digits.upperBound)."
  }
}
