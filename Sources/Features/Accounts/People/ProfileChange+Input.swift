import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinOutbound
import TocsinSupport

extension ProfileChange {
  static let fields = ["name", "email", "username", "phone", "language", "time_zone", "photo", "quiet_hours"]
  /// A dependant has no sign-in, and so no address and no username.
  static let dependantFields = ["name", "phone", "language", "time_zone", "photo", "quiet_hours"]

  /// A member that is left out keeps its value, and a null clears it.
  init(_ fields: Field) throws(Problem) {
    func change<Value>(_ member: String, _ read: (Field) throws(Problem) -> Value) throws(Problem) -> Change<Value> {
      guard fields.json[member] != nil else { return .keep }
      return .set(try fields[member].read(read))
    }
    self.init()
    if fields.json["name"] != nil { name = try Self.line(fields.required("name")) }
    email = try change("email", emailAddress)
    username = try change("username", Self.username)
    phone = try change("phone", Self.phone)
    language = try change("language", Self.language)
    timeZone = try change("time_zone", Self.timeZone)
    photo = try change("photo", Photo.bytes)
    quietHours = try change("quiet_hours", Self.quietHours)
  }

  /// Whether it sets or clears the address, even to what it is already.
  var namesEmail: Bool {
    if case .set = email { true } else { false }
  }

  private static func line(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 200).trimmed
    guard text.utf8.allSatisfy({ $0 >= UInt8(ascii: " ") }) else {
      throw field.refusal("must not hold control characters.")
    }
    return text
  }

  private static func username(_ field: Field) throws(Problem) -> String {
    let text = try line(field)
    let isPlain = text.utf8.allSatisfy { $0.isLetter || $0.isDigit || "._-".utf8.contains($0) }
    guard (3...40).contains(text.utf8.count), isPlain else {
      throw field.refusal("must be 3 to 40 of the letters a to z, digits, dots, dashes and underscores.")
    }
    return text.lowercased()
  }

  private static func phone(_ field: Field) throws(Problem) -> String {
    let text = try line(field)
    let isPlain = text.utf8.allSatisfy { $0.isDigit || "+ ()-./".utf8.contains($0) }
    guard (3...20).contains(text.utf8.count(where: \.isDigit)), isPlain else {
      throw field.refusal("must be a phone number, such as +34 600 000 000.")
    }
    return text
  }

  private static func language(_ field: Field) throws(Problem) -> String {
    _ = try line(field)
    return try Language.tag(field)
  }

  private static func timeZone(_ field: Field) throws(Problem) -> String {
    let name = try line(field)
    guard NamedTimeZone(named: name) != nil else { throw field.refusal("must be a time zone, such as Europe/Madrid.") }
    return name
  }

  private static func quietHours(_ field: Field) throws(Problem) -> QuietHours {
    try field.only(["from", "to"])
    let hours = try QuietHours(from: TimeOfDay(field.required("from")), to: TimeOfDay(field.required("to")))
    guard !hours.isEmpty else { throw field.refusal("must end at another time of day than they start.") }
    return hours
  }
}
