import TocsinFormats
import TocsinModel
import TocsinSupport

/// Reads device tokens in the forms in which apps send them, and says what went wrong with the rest.
struct APNsTokenFormat: AddressFormat {
  /// Apple's tokens have 64 to 200 digits so far, and Apple promises no length.
  private static let digitCounts = 32...512

  var hasEnvironments: Bool { true }

  func read(_ field: Field, for channel: Channel) throws(Problem) -> Bytes {
    let text = try field.string(limit: 4096).trimmed
    let digits = Self.withoutDecoration(text)
    guard Self.digitCounts.contains(digits.count), let token = Bytes(hex: digits) else {
      throw field.refusal("is not an APNs token. \(Self.hint(for: text, digits: digits))", code: "bad_token")
    }
    return token
  }

  func text(of address: Bytes) -> String {
    address.hex
  }

  /// Older versions of iOS describe a token as `<0123abcd 4567ef01 …>`.
  private static func withoutDecoration(_ text: String) -> Bytes {
    var core = text.bytes[...]
    if core.first == UInt8(ascii: "<"), core.last == UInt8(ascii: ">") {
      core = core.dropFirst().dropLast()
    }
    let space = UInt8(ascii: " ")
    return core.contains(space) ? core.filter { $0 != space } : Bytes(core)
  }

  private static func hint(for text: String, digits: Bytes) -> String {
    if text.contains("length") || text.contains("...") {
      return "It is the description of the token's Data, which iOS shortens. Send each byte as two hex digits."
    }
    if ["(null)", "null", "nil", "undefined"].contains(text.lowercased()) {
      return "The app sent it before iOS had given it one."
    }
    if text.contains(":") { return "It looks like an FCM token, whose platform is fcm." }
    if text.uppercased().contains("E+") { return "A spreadsheet took it for a number. Format the column as text." }
    guard digits.allSatisfy({ $0.hexValue != nil }) else { return "Send each byte as two hex digits." }
    let range = "\(digitCounts.lowerBound) to \(digitCounts.upperBound)"
    return "It has \(digits.count) digits, and needs an even number from \(range)."
  }
}
