import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var pairing: Pairing { Pairing(transaction: self) }
}

extension TicketPurpose {
  static let pairing = TicketPurpose("pairing", lifetime: 15 * Seconds.minute)
}

struct PairingCode: Encodable, Sendable {
  let code: String
  let expiresAt: Instant
}

/// How the links of single caretakers begin and end.
struct Pairing: TransactionScoped {
  let transaction: AppTransaction

  /// A new code ends the one before.
  func makeCode(for patient: Person.ID) throws -> PairingCode {
    try transaction.tickets.removeAll(of: patient, for: .pairing)
    while true {
      let code = TypedCode.random()
      if try transaction.tickets.keep(code, for: .pairing, of: patient) {
        return PairingCode(code: code, expiresAt: now + TicketPurpose.pairing.lifetime)
      }
    }
  }

  func pair(code: String, caretaker: Person) throws -> CareLink {
    let patientID = try redeem(code)
    guard patientID != caretaker.id else {
      throw Problem.invalid("The `code` is your own. The caretaker must enter it.", code: "own_code")
    }
    guard try !transaction.careLinks.caretakers(of: patientID).contains(caretaker.id) else {
      throw Problem.conflict("You look after this person already.", code: "already_linked")
    }
    let id = try link(patient: patientID, caretaker: caretaker.id)
    try announce(newCaretaker: caretaker.name, of: patientID, except: [caretaker.id])
    return try transaction.careLinks.get(id)
  }

  /// Uses a code up, and returns its patient.
  func redeem(_ code: String) throws -> Person.ID {
    guard let patient = try transaction.tickets.redeem(TypedCode.plain(code), for: .pairing) else {
      throw Problem.invalid("The `code` is wrong, used or over 15 minutes old. Ask for a new one.", code: "bad_code")
    }
    return patient
  }

  /// Tells the patient and their caretakers who can see them from now on.
  func announce(newCaretaker name: String, of id: Person.ID, except newcomers: [Person.ID]) throws {
    guard let patient = try transaction.patients.lock(id) else { return }
    let people = try transaction.careCircle.onCall(for: patient).filter { !newcomers.contains($0) } + [id]
    let news = CareNews(.linkChanged, .normal, phrase: "link_made", ["caretaker": name])
    try transaction.careAlerting.tell(news, about: patient, to: people)
  }

  @discardableResult func link(patient: Person.ID, caretaker: Person.ID) throws -> CareLink.ID {
    try transaction.patients.addIfAbsent(patient)
    try transaction.timers.set(.caretaker, for: caretaker, at: now + Seconds.hour)
    return try transaction.careLinks.add(patient: patient, caretaker: caretaker)
  }

  /// With the last link the care ends, and a dependant is deleted.
  func endLink(_ id: CareLink.ID, by person: Person.ID) throws {
    let link = try transaction.careLinks.get(id)
    guard let patient = try transaction.patients.lock(link.patient), try mayEnd(link, person) else {
      throw Problem.notFound("care link")
    }
    try transaction.careLinks.remove(id)
    try transaction.parting.announce(of: link.caretakerName, from: patient, alsoTo: [link.caretaker], by: person)
    try transaction.parting.release([link.caretaker], from: patient.id)
  }

  /// For an account that its address's owner has taken over. A dependant's only link stays, since ending it would delete
  /// them, and nobody else watches through it.
  func endLinksOfFormerHolder(of person: Person.ID) throws {
    for link in try transaction.careLinks.visible(to: person) where link.patient == person || link.caretaker == person {
      let isDependantsOnlyLink = try link.dependant && transaction.careCircle.caretakers(of: link.patient) == [person]
      if !isDependantsOnlyLink { try endLink(link.id, by: person) }
    }
  }

  /// For a person who is about to be deleted.
  func endAllLinks(of person: Person.ID) throws {
    for link in try transaction.careLinks.links(ofCaretaker: person) {
      try endLink(link, by: person)
    }
    for alert in try transaction.careAlerts.all(about: person) {
      try transaction.publishing.erasePersonalAlert(alert)
    }
    guard let patient = try transaction.patients.lock(person) else { return }
    try transaction.parting.announceDeletion(of: patient)
    // Their devices go next, which is no news to anyone.
    try transaction.patients.remove(person)
  }

  /// Either side can end a link. A dependant cannot act, so whoever manages their care can for them.
  private func mayEnd(_ link: CareLink, _ person: Person.ID) throws -> Bool {
    if person == link.patient || person == link.caretaker { return true }
    return try link.dependant && transaction.careCircle.right(of: person, over: link.patient) == .manage
  }
}
