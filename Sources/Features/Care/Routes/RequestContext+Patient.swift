import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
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
  func patientAsCaretaker(in transaction: AppTransaction, locking: Bool = true) throws -> Patient {
    let patient = try patient(in: transaction, locking: locking)
    guard patient.id != caller.person else { throw Problem.forbidden("Only a caretaker can change this.") }
    return patient
  }

  /// The language in which the caller reads the words of an alarm.
  var readersLanguage: String? { caller.signIn?.person.language ?? browserLanguage }

  /// Tells the other caretakers aloud that the caller has changed how the patient is protected.
  func tellOthers(
    _ phrase: String, _ values: [String: String] = [:], about patient: Patient, in transaction: AppTransaction
  )
    throws
  {
    let news = CareNews(.setUpChanged, .high, phrase: phrase, values)
    try transaction.careAlerting.tell(news, about: patient, doneBy: signIn().person.id)
  }

  /// Runs a write that uses up a typed code. A wrong one counts as a guess.
  func tryingCode<Value: Sendable>(isGuess: Bool = true, _ work: @escaping @Sendable (AppTransaction) throws -> Value)
    async throws -> Value
  {
    guard isGuess else { return try await database.write(.normal, work) }
    let guesser = "code \(try signIn().person.id)"
    try throttle.take(.signIn, from: address)
    try throttle.take(.guesses, for: guesser, from: address)
    let value = try await database.write(.normal, work)
    throttle.giveBack(.guesses, for: guesser)
    return value
  }

  /// The body of a request that only a caretaker may make. The caller is checked first, so that a stranger learns
  /// nothing from a refusal of the body, and cannot make the server ask the geocoder.
  func caretakersBody(_ fields: [String]) async throws -> Field {
    _ = try await database.read { try self.patientAsCaretaker(in: $0, locking: false) }
    return try await body().only(fields)
  }
}
