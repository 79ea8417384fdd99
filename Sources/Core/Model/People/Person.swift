import TocsinFormats
import TocsinSupport
import TocsinTelephony

package struct Person: Sendable, PubliclyIdentified {
  package typealias ID = RowID<Person>
  package static let publicIDKind = PublicIDKind(6, noun: "person")

  /// The terms of use that a person has accepted.
  package struct AcceptedTerms: Sendable {
    package let version: String
    package let acceptedAt: Instant

    package init(version: String, acceptedAt: Instant) {
      self.version = version
      self.acceptedAt = acceptedAt
    }
  }

  package let id: ID
  package let name: String
  package let createdAt: Instant
  package var email: String?
  /// Whether the person has shown that `email` is theirs.
  package var isVerified = false
  package var username: String?
  /// As it was typed.
  package var phone: String?
  /// The same number, once the person has shown that it is theirs.
  package var verifiedNumber: PhoneNumber?
  package var roster = RosterEntry(.neverListed)
  package var quietHours: QuietHours?
  package var language: String?
  package var timeZone = NamedTimeZone.utc
  package var grant = Grant(roles: [])
  /// Whether the person has no sign-in, so that others act for them.
  package var isDependant = false
  package var terms: AcceptedTerms?
  package var passwordHash: String?
  /// Whether the password is among the very common ones, as far as it has been seen.
  package var hasCommonPassword = false
  package var hasSecondFactor = false

  package init(id: ID, name: String, createdAt: Instant) {
    self.id = id
    self.name = name
    self.createdAt = createdAt
  }

  package var isStaff: Bool { !grant.roles.isEmpty }

  /// Where texts and calls go. What a person has verified comes before what a roster says.
  package var number: PhoneNumber? { verifiedNumber ?? roster.number }

  /// Where alerts go by one way.
  package func address(for way: ContactWay) -> String? {
    guard way == .email else { return number?.description }
    return (isVerified ? email : nil) ?? roster.email
  }

  /// Nil unless it is one of the person's quiet hours now.
  package func endOfQuiet(after now: Instant) -> Instant? {
    quietHours?.end(after: now, in: timeZone)
  }
}

/// Checked changes to a person.
package struct ProfileChange: Sendable {
  /// Nil keeps the name.
  package var name: String?
  package var email = Change<String>.keep
  package var username = Change<String>.keep
  package var phone = Change<String>.keep
  package var language = Change<String>.keep
  /// The name of a time zone.
  package var timeZone = Change<String>.keep
  package var photo = Change<Bytes>.keep
  package var quietHours = Change<QuietHours>.keep

  package init() {}
}

extension [Person] {
  /// The first few names for a warning, with a count of the rest. Nil if there is nobody.
  package var nameList: String? {
    let namedLimit = 5
    guard !isEmpty else { return nil }
    let named = map(\.name).sorted().prefix(namedLimit).joined(separator: ", ")
    return count > namedLimit ? "\(named) and \(count - namedLimit) more" : named
  }
}
