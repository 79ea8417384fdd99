import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

extension AppTransaction {
  var parting: Parting { Parting(transaction: self) }
}

/// What happens when someone no longer looks after a patient, whether they had a link of their own or were in a team.
struct Parting: TransactionScoped {
  let transaction: AppTransaction

  /// Tells the patient and those who stay. These alerts outlast the patient's record, so they are not kept with it.
  /// - Parameter name: That of the caretaker or the team that has gone.
  func announce(of name: String, from patient: Patient, alsoTo leavers: [Person.ID], by actor: Person.ID) throws {
    let concerned = try Set(circle(of: patient) + leavers).subtracting([actor])
    try tell(concerned.sorted(), phrase: "care.link_ended", ["caretaker": name, "name": patient.person.name])
  }

  func announceDeletion(of patient: Patient) throws {
    let caretakers = try transaction.careCircle.onCall(for: patient)
    try tell(caretakers, phrase: "care.person_deleted", ["name": patient.person.name])
  }

  /// Takes back whatever some people no longer have the right to. With the last caretaker the care ends, and a
  /// dependant is deleted.
  func release(_ leavers: [Person.ID], from id: Person.ID) throws {
    guard var patient = try transaction.patients.lock(id) else { return }
    let isLast = try transaction.careCircle.caretakers(of: id).isEmpty
    if isLast, patient.person.isDependant { return try transaction.people.remove(id) }
    try transaction.tickets.removeAll(of: id, for: .pairing)
    for leaver in leavers where try transaction.careCircle.right(of: leaver, over: id) ?? .view < .care {
      try transaction.inbox.withdraw(transaction.careAlerts.all(about: id), from: leaver)
      try suspendTies(madeBy: transaction.people.get(leaver), to: patient)
      try transaction.searches.removeAll(of: id, madeBy: leaver)
      if patient.state.outing?.caretaker == leaver { patient.state.outing = nil }
      for incident in try transaction.incidents.open(of: id) where !isLast {
        try transaction.incidentResponse.handBack(incident, about: patient, by: leaver)
      }
    }
    guard isLast else { return try transaction.watch.review(&patient) }
    for kind in CareAlertKind.lasting { try transaction.careAlerting.close(kind, about: id) }
    try transaction.patients.remove(id)
  }

  /// The former caretaker may still hold the devices that they tied, or know their secrets.
  private func suspendTies(madeBy leaver: Person, to patient: Patient) throws {
    guard try transaction.ownership.suspendTies(to: patient.id, madeBy: leaver.id) > 0 else { return }
    let names = ["caretaker": leaver.name, "name": patient.person.name]
    let link = "\(installation.url)/console#/care/\(ids.text(patient.id))"
    try tell(circle(of: patient), phrase: "care.unconfirmed", names, data: ["url": link])
  }

  /// The caretakers on call, and a patient who has an account.
  private func circle(of patient: Patient) throws -> [Person.ID] {
    try transaction.careCircle.onCall(for: patient) + (patient.person.isDependant ? [] : [patient.id])
  }

  /// It is audible, since whoever relies on these alerts must learn that they have stopped.
  func tell(_ people: [Person.ID], phrase: String, _ values: [String: String], data: JSON = [:]) throws {
    guard !people.isEmpty else { return }
    var content = Content(phrase: phrase, from: .care, kind: CareAlertKind.linkChanged.rawValue, values)
    content.data = data
    content.breaksQuietHours = true
    let alert = try transaction.publishing.sendPersonalAlert(content, to: Audience(people: people), priority: .high)
    try transaction.letters.send(alert, toThoseWithoutPushAmong: people)
  }
}
