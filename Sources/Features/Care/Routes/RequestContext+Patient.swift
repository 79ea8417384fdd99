import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension Access {
  /// The person that the path names, or one of their caretakers. An admin has no part in care.
  static let careCircle = Access.thatPerson(orManager: false)
}

extension RequestContext {
  /// The patient that the path names.
  func patient(in transaction: AppTransaction, locking: Bool) throws -> Patient {
    let id = try subject(in: transaction).id
    guard let patient = try locking ? transaction.patients.lock(id) : transaction.patients.find(id) else {
      throw Problem.conflict("Nobody looks after this person yet. Pair with a caretaker first.", code: "no_caretaker")
    }
    return patient
  }

  /// That patient, locked, for what only a caretaker may change.
  func patientAsCaretaker(in transaction: AppTransaction) throws -> Patient {
    let patient = try patient(in: transaction, locking: true)
    guard patient.id != caller.person else { throw Problem.forbidden("Only a caretaker can change this.") }
    return patient
  }
}
