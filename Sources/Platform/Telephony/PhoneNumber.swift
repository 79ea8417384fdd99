import TocsinCPhoneNumbers
import TocsinSupport

/// A whole telephone number with its country, as libphonenumber reads it.
package struct PhoneNumber: Hashable, Sendable, CustomStringConvertible {
  /// What libphonenumber can tell of a number.
  package struct Facts: Sendable {
    package let number: PhoneNumber
    /// Nil if no country has such a number.
    package let region: PhoneRegion?
    package let isLandline: Bool
    package let isPremiumRate: Bool
    package let hasExtension: Bool

    /// - Parameter home: The country of a number that names none.
    package init?(of text: String, in home: PhoneRegion?) {
      let unknownRegion = "ZZ"
      var facts = phone_number_facts()
      guard phone_number_parse(text, home?.description ?? unknownRegion, &facts) else { return nil }
      number = PhoneNumber(stored: withUnsafeBytes(of: facts.e164) { $0.prefix { $0 != 0 }.text })
      region = PhoneRegion(code: withUnsafeBytes(of: facts.region) { $0.prefix { $0 != 0 }.text })
      isLandline = facts.is_landline
      isPremiumRate = facts.is_premium_rate
      hasExtension = facts.has_extension
    }
  }

  /// In the form of E.164, such as `+34600000001`.
  package let description: String

  /// For a number that was read and checked before it was stored.
  package init(stored e164: String) {
    description = e164
  }
}
