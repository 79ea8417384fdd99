import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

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

/// How care links begin and end, and who is told of it.
struct Pairing: TransactionScoped {
  /// It lacks the letters and digits that are mistaken for each other.
  private static let alphabet = Array("23456789ABCDEFGHJKMNPQRSTUVWXYZ")
  private static let codeLength = 8

  let transaction: AppTransaction

  /// A new code ends the one before.
  func makeCode(for patient: Person.ID) throws -> PairingCode {
    try transaction.tickets.removeAll(of: patient, for: .pairing)
    while true {
      let code = String((0..<Self.codeLength).compactMap { _ in Self.alphabet.randomElement() })
      if try transaction.tickets.keep(code, for: .pairing, of: patient) {
        return PairingCode(code: code, expiresAt: now + TicketPurpose.pairing.lifetime)
      }
    }
  }

  func pair(code: String, caretaker: Person) throws -> CareLink {
    let plainCode = code.uppercased().filter { $0.isLetter || $0.isNumber }
    guard let patientID = try transaction.tickets.redeem(plainCode, for: .pairing) else {
      throw Problem.invalid("The `code` is wrong, used or over 15 minutes old. Ask for a new one.", code: "bad_code")
    }
    guard patientID != caretaker.id else {
      throw Problem.invalid("The `code` is your own. The caretaker must enter it.", code: "own_code")
    }
    let others = try transaction.careLinks.caretakers(of: patientID)
    guard !others.contains(caretaker.id) else {
      throw Problem.conflict("You look after this person already.", code: "already_linked")
    }
    let id = try link(patient: patientID, caretaker: caretaker.id)
    if let patient = try transaction.patients.lock(patientID) {
      try transaction.careAlerting.raise(
        .linkChanged, .normal, about: patient, ["caretaker": caretaker.name], phrase: "care.link_made",
        to: others + [patientID])
    }
    return try transaction.careLinks.get(id)
  }

  @discardableResult func link(patient: Person.ID, caretaker: Person.ID) throws -> CareLink.ID {
    try transaction.patients.addIfAbsent(patient)
    try transaction.timers.set(.caretaker, for: caretaker, at: now + Seconds.hour)
    return try transaction.careLinks.add(patient: patient, caretaker: caretaker)
  }

  /// With the last link the care ends, and a dependant is deleted.
  func endLink(_ id: CareLink.ID, by person: Person.ID) throws {
    let link = try transaction.careLinks.get(id)
    guard try transaction.patients.lock(link.patient) != nil, try mayEnd(link, person) else {
      throw Problem.notFound("care link")
    }
    try transaction.careLinks.remove(id)
    try transaction.tickets.removeAll(of: link.patient, for: .pairing)
    try transaction.inbox.withdraw(transaction.careAlerts.all(about: link.patient), from: link.caretaker)

    let others = try transaction.careLinks.caretakers(of: link.patient)
    var concerned = others + [link.caretaker]
    if !link.dependant { concerned.append(link.patient) }
    let names = ["caretaker": link.caretakerName, "name": link.patientName]
    try tell(concerned.filter { $0 != person }, phrase: "care.link_ended", names)
    if !others.isEmpty || !link.dependant { try suspendTies(of: link, telling: others) }
    if others.isEmpty { try endCare(after: link) }
  }

  /// The former caretaker may still hold the devices that they tied, or know their secrets.
  private func suspendTies(of link: CareLink, telling caretakers: [Person.ID]) throws {
    guard try transaction.ownership.suspendTies(to: link.patient, madeBy: link.caretaker) > 0 else { return }
    let people = link.dependant ? caretakers : caretakers + [link.patient]
    let names = ["caretaker": link.caretakerName, "name": link.patientName]
    var content = Content(phrase: "care.unconfirmed", from: .care, kind: CareAlertKind.linkChanged.rawValue, names)
    content.data = ["url": "\(installation.url)/console#/care/\(ids.text(link.patient))"]
    content.breaksQuietHours = true
    let alert = try transaction.publishing.sendPersonalAlert(content, to: Audience(people: people), priority: .high)
    try transaction.letters.send(alert, toThoseWithoutPushAmong: people)
  }

  /// For an account that its address's owner has taken over. A dependant's only link stays, since ending it would delete
  /// them, and nobody else watches through it.
  func endLinksOfFormerHolder(of person: Person.ID) throws {
    for link in try transaction.careLinks.visible(to: person) where link.patient == person || link.caretaker == person {
      let isDependantsOnlyLink = try link.dependant && transaction.careLinks.caretakers(of: link.patient).count == 1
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
    let name = try transaction.people.get(person).name
    try tell(transaction.careLinks.caretakers(of: person), phrase: "care.person_deleted", ["name": name])
  }

  /// Either side can end a link. A dependant cannot act, so any of their caretakers can for them.
  private func mayEnd(_ link: CareLink, _ person: Person.ID) throws -> Bool {
    if person == link.patient || person == link.caretaker { return true }
    return try link.dependant && transaction.careLinks.caretakers(of: link.patient).contains(person)
  }

  private func endCare(after lastLink: CareLink) throws {
    guard !lastLink.dependant else { return try transaction.people.remove(lastLink.patient) }
    for kind in CareAlertKind.lasting {
      try transaction.careAlerting.close(kind, about: lastLink.patient)
    }
    try transaction.patients.remove(lastLink.patient)
  }

  private func tell(_ people: [Person.ID], phrase: String, _ values: [String: String]) throws {
    guard !people.isEmpty else { return }
    var content = Content(phrase: phrase, from: .care, kind: CareAlertKind.linkChanged.rawValue, values)
    content.breaksQuietHours = true
    try transaction.publishing.sendPersonalAlert(content, to: Audience(people: people), priority: .normal)
  }
}
