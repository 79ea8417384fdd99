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
  /// Someone who may only view counts for a request that reads.
  /// - Parameters:
  ///   - asOwner: A caretaker counts only for a dependant.
  ///   - orManager: An admin counts, except for a dependant, and so does an app's backend for its own people.
  package func subject(in transaction: AppTransaction, asOwner: Bool = false, orManager: Bool = false) throws -> Person
  {
    let person = try transaction.people.get(personID())
    let signedIn = caller.signIn?.person.id
    if signedIn == person.id { return person }
    if orManager, caller.has(.admin), !person.isDependant { return person }
    if orManager, try isBackend(of: person, in: transaction) { return person }
    guard let signedIn, person.isDependant || !asOwner,
      let right = try transaction.notify(CareRightWanted(holder: signedIn, person: person.id)).compactMap(\.self).max()
    else {
      throw Problem.notFound("person")
    }
    if asOwner, right < .manage { throw Problem.forbidden("Only a manager of the care team can do this.") }
    if right == .view, !["GET", "HEAD"].contains(http.head.method) {
      throw Problem.forbidden("Your role in the care team is view-only.")
    }
    return person
  }

  /// The fixes of someone who has a caretaker can raise an alarm, and so go before other people's.
  package func urgencyOfFixes(from device: Device?) async throws -> Urgency {
    guard let person = device?.presumedPerson else { return .normal }
    let isPatient = try await database.read { try !$0.caretakers(of: person).isEmpty }
    return isPatient ? .urgent : .normal
  }

  /// The ownership that a `person` field asks for.
  package func ownership(named field: Field, in transaction: AppTransaction) throws -> DeviceOwnership {
    if let person = ids.parse(try field.string(limit: 100), as: Person.self) {
      if let own = caller.signIn {
        if own.person.id == person { return DeviceOwnership(person: person, session: own.session) }
        if try transaction.caretakers(of: person).contains(own.person.id) {
          return DeviceOwnership(person: person, caretaker: own.person.id)
        }
      }
      if try managesDevices(of: person, in: transaction) { return DeviceOwnership(person: person) }
    }
    throw Problem.forbidden(
      "`person` must be yourself or someone in your care, or for an admin or a backend someone with an external id and no sign-in."
    )
  }

  /// An admin can tie devices only to people who have an external id and no sign-in of their own, or they could read
  /// anyone's personal alerts on a phone of their own.
  package func managesDevices(of id: Person.ID, in transaction: AppTransaction) throws -> Bool {
    guard let person = try transaction.people.all([id]).first else { return false }
    guard caller.has(.admin) else { return try isBackend(of: person, in: transaction) }
    return try transaction.identities.externalID(of: id) != nil && !transaction.identities.canSignIn(person)
  }

  /// A backend's people are those whom it has given an id. Someone who has since got a role is no longer among them.
  package func isBackend(of person: Person, in transaction: AppTransaction) throws -> Bool {
    guard let apps = caller.backendApps, !person.isStaff else { return false }
    return try transaction.identities.all(of: person.id).compactMap(\.backendApp).contains(where: apps.contains)
  }

  /// The device that the path names. A backend finds only those of its apps that are its own people's, or that are
  /// nobody's and in no restricted topic.
  package func namedDevice(in transaction: AppTransaction) throws -> Device {
    let device = try transaction.devices.get(id(of: Device.self))
    guard let apps = caller.backendApps else { return device }
    let isManaged =
      if let person = device.presumedPerson {
        try managesDevices(of: person, in: transaction)
      } else {
        try !transaction.topics.isInRestrictedTopic(device.id)
      }
    guard isManaged, apps.contains(device.app) else { throw Problem.notFound("device") }
    return device
  }

  /// Records what an admin or a backend does to a device. What a device does to itself is not recorded.
  package func auditChange(_ action: String, of device: Device.ID, detail: JSON = [:], in transaction: AppTransaction)
    throws
  {
    guard caller.isManager else { return }
    try transaction.audit.record(action, subject: ids.text(device), json: detail.compacted, by: principal)
  }
}

extension PersonStore {
  /// The person whose email address or username a field holds. A route takes `RateLimit.personLookup` first.
  ///
  /// Anyone can sign up with any address, so where addresses can be verified, only a verified one names a person.
  package func get(named field: Field) throws -> Person {
    let name = try field.string(limit: 320).trimmed.lowercased()
    guard let person = try find(signInName: name), person.email != name || person.isVerified || !installation.canMail
    else {
      throw field.refusal("is nobody who can be reached here.", code: "unknown_person")
    }
    return person
  }
}
