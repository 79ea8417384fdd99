import TocsinModel
import TocsinStore
import TocsinSupport

/// A person as they themselves, their caretakers and admins see them.
package struct PersonAnswer: Encodable, Sendable {
  struct Terms: Encodable {
    let version: String
    let acceptedAt: Instant
  }

  let id: Person.ID
  let name: String
  @Nullable var email: String?
  let emailVerified: Bool
  @Nullable var username: String?
  @Nullable var phone: String?
  let phoneVerified: Bool
  /// Where texts and calls go.
  @Nullable var textNumber: String?
  let textsStopped: Bool
  let topics: [String]
  let onRoster: Bool
  @Nullable var quietHours: QuietHours?
  @Nullable var language: String?
  let timeZone: String
  let hasPhoto: Bool
  let dependant: Bool
  let roles: [Role]
  let maxPriority: Priority
  @Nullable var scope: AccessScope?
  let secondFactor: Bool
  @Nullable var externalID: String?
  @Nullable var terms: Terms?
  let createdAt: Instant

  package init(_ person: Person, in transaction: AppTransaction) throws {
    id = person.id
    name = person.name
    email = person.email ?? person.roster.email
    emailVerified = person.email == nil ? person.roster.email != nil : person.isVerified
    username = person.username
    phone = person.phone ?? person.roster.number?.description
    phoneVerified = (person.phone == nil ? person.roster.number : person.verifiedNumber) != nil
    textNumber = person.number?.description
    textsStopped = try person.number.map(transaction.addressBook.hasStoppedTexts) ?? false
    topics = try transaction.topics.names(of: person.id)
    onRoster = person.roster.standing == .listed
    quietHours = person.quietHours
    language = person.language
    timeZone = person.timeZone.name
    hasPhoto = try !transaction.people.withPhoto(among: [person.id]).isEmpty
    dependant = person.isDependant
    roles = person.grant.roles
    maxPriority = person.grant.maxPriority
    scope = person.grant.scope
    secondFactor = person.hasSecondFactor
    externalID = try transaction.identities.externalID(of: person.id)
    terms = person.terms.map { Terms(version: $0.version, acceptedAt: $0.acceptedAt) }
    createdAt = person.createdAt
  }
}
