import Alerts
import People
import TocsinFormats
import TocsinSupport

extension Call {
  package func signIn() throws(Problem) -> SignIn {
    guard let signIn = caller.signIn else { throw .forbidden("This needs a session.") }
    return signIn
  }

  /// The person that `{id}` names, where `me` is the caller.
  package func personID() throws(Problem) -> Int64 {
    parameters["id"] == "me" ? try signIn().person.id : try id(.person)
  }
}

extension Books {
  /// The person that the path names, if the caller is that person or their caretaker. To anyone else they do not exist.
  /// - Parameters:
  ///   - asOwner: A caretaker counts only for a dependant.
  ///   - orAdmin: An admin counts, except for a dependant.
  package func subject(of call: Call, asOwner: Bool = false, orAdmin: Bool = false) throws -> Person {
    let (person, caller) = (try person(call.personID()), call.caller.signIn?.person.id)
    if caller == person.id || (orAdmin && call.caller.has(.admin) && !person.isDependant) { return person }
    guard let caller, person.isDependant || !asOwner,
      try installation.hooks.caretakers(self, person.id).contains(caller)
    else {
      throw Problem.notFound("person")
    }
    return person
  }

  /// The tie that a `person` field asks for. An admin can name only the people of an app's backend, or they could
  /// read anyone's personal alerts on a phone of their own.
  package func tie(to field: Field, by call: Call) throws -> Tie {
    if let id = ids.row(.person, try field.string(limit: 100)) {
      if let own = call.caller.signIn {
        if own.person.id == id { return Tie(person: id, session: own.session) }
        if try installation.hooks.caretakers(self, id).contains(own.person.id) { return Tie(person: id) }
      }
      if call.caller.has(.admin), try externalID(of: id) != nil { return Tie(person: id) }
    }
    throw Problem.forbidden(
      "`person` must be yourself or someone in your care, or for an admin someone with an external id.")
  }
}
