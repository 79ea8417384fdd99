import TocsinCPhoneNumbers
import TocsinFormats
import TocsinSupport

/// A country as the telephone network knows it, by its code of ISO 3166, such as `ES`.
package struct PhoneRegion: Hashable, Sendable, CustomStringConvertible {
  package let description: String

  package init?(code: String) {
    description = code.trimmed.uppercased()
    guard description.utf8.allSatisfy(\.isLetter), phone_region_exists(description) else { return nil }
  }

  package init(_ field: Field) throws(Problem) {
    guard let region = PhoneRegion(code: try field.string(limit: 10)) else {
      throw field.refusal("must be the two letters of a country, such as ES, GB or US.")
    }
    self = region
  }
}
