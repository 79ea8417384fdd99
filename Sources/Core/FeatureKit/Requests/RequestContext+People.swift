import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension RequestContext {
  package func signIn() throws(Problem) -> SignIn {
    guard let signIn = caller.signIn else { throw .forbidden("This needs a session.") }
    return signIn
  }

  /// The person that `{id}` names, where `me` is the caller.
  package func personID() throws(Problem) -> Person.ID {
    guard parameters["id"] != "me" else { return try signIn().person.id }
    return try id(of: Person.self)
  }

  /// The person that the path names, if the caller is that person or their caretaker. To anyone else they do not exist.
  /// - Parameters:
  ///   - asOwner: A caretaker counts only for a dependant.
  ///   - orAdmin: An admin counts, except for a dependant.
  package func subject(in transaction: AppTransaction, asOwner: Bool = false, orAdmin: Bool = false) throws -> Person {
    let person = try transaction.people.get(personID())
    let signedIn = caller.signIn?.person.id
    if signedIn == person.id { return person }
    if orAdmin, caller.has(.admin), !person.isDependant { return person }
    guard let signedIn, person.isDependant || !asOwner, try transaction.caretakers(of: person.id).contains(signedIn)
    else {
      throw Problem.notFound("person")
    }
    return person
  }

  /// The fixes of someone who has a caretaker can raise an alarm, and so go before other people's.
  package func urgencyOfFixes(from device: Device?) async throws -> Urgency {
    guard let person = device?.person else { return .normal }
    let isPatient = try await database.read { try !$0.caretakers(of: person).isEmpty }
    return isPatient ? .urgent : .normal
  }

  /// The ownership that a `person` field asks for. An admin can name only the people of an app's backend, or they could
  /// read anyone's personal alerts on a phone of their own.
  package func ownership(named field: Field, in transaction: AppTransaction) throws -> DeviceOwnership {
    if let person = ids.parse(try field.string(limit: 100), as: Person.self) {
      if let own = caller.signIn {
        if own.person.id == person { return DeviceOwnership(person: person, session: own.session) }
        if try transaction.caretakers(of: person).contains(own.person.id) { return DeviceOwnership(person: person) }
      }
      if caller.has(.admin), try transaction.identities.externalID(of: person) != nil {
        return DeviceOwnership(person: person)
      }
    }
    throw Problem.forbidden(
      "`person` must be yourself or someone in your care, or for an admin someone with an external id.")
  }
}

extension PersonStore {
  /// The person whose email address or username a field holds. A route takes `RateLimit.personLookup` first.
  package func get(named field: Field) throws -> Person {
    guard let person = try find(signInName: field.string(limit: 320).trimmed.lowercased()) else {
      throw field.refusal("is nobody who can be reached here.", code: "unknown_person")
    }
    return person
  }
}
