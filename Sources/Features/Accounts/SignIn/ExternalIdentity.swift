import TocsinFormats
import TocsinModel
import TocsinOutbound
import TocsinStore
import TocsinSupport

/// Someone whom a directory or an issuer vouches for.
struct ExternalIdentity: Sendable {
  /// Bytes.
  private static let nameLimit = 200

  let issuer: String
  let subject: String
  var name: String?
  var email: String?
  var isEmailVerified = false
  /// Whether their first sign-in may make an account.
  var mayBeNew = true

  /// The person with this identity, who is made at their first sign-in and has no role.
  func person(in transaction: AppTransaction) throws -> Person {
    let stored = PersonIdentity(issuer: issuer, subject: subject)
    if let known = try transaction.identities.person(knownAs: stored) { return known }
    let id = try joinOrAddAccount(in: transaction)
    try transaction.identities.add(stored, to: id)
    return try transaction.people.get(id)
  }

  /// An address joins two accounts only if both sides have verified it. Otherwise whoever signed up with it first could
  /// wait there for its owner. A roster's address counts as verified.
  private func joinOrAddAccount(in transaction: AppTransaction) throws -> Person.ID {
    let address = try? emailAddress(Field(email.json))
    let holder = try address.flatMap { try transaction.people.find(email: $0) }
    if let holder, holder.isVerified, isEmailVerified { return holder.id }
    if let address, holder == nil, isEmailVerified,
      let listed = try transaction.people.findAwaitingSignIn(rosterEmail: address)
    {
      try transaction.people.change(listed.id, by: ProfileChange(Field(["email": address])))
      try transaction.people.markVerified(listed.id)
      return listed.id
    }
    guard mayBeNew else { throw Problem.signUpClosed }

    let givenName = name?.trimmed.nonEmpty ?? address ?? subject
    let printableName = givenName.utf8.filter { $0 >= UInt8(ascii: " ") }.text.cut(to: Self.nameLimit)
    let freeAddress = holder == nil ? address : nil
    let person = try transaction.people.add(ProfileChange(Field(["name": printableName, "email": freeAddress])))
    if person.email != nil, isEmailVerified { try transaction.people.markVerified(person.id) }
    return person.id
  }
}
