import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinTelephony
import TocsinWording

/// Shows by a texted code that the number in someone's profile is theirs. Until then it gets no alert.
struct NumberVerification: Sendable {
  private static let path = "/v1/people/{id}/phone-verifications"
  /// Codes for one person, and to one number, so that nobody can have a stranger pestered.
  private static let codeLimit = RateLimit("number code", 5, per: 3600, protectsAccount: true)
  private static let codesFromAddress = RateLimit("number codes", 120, per: 3600)

  let texts: TextSettings?

  var all: [Route] {
    [
      Route("POST", Self.path, .thatPerson(orManager: false), handler: sendCode),
      Route("POST", "\(Self.path)/confirm", .thatPerson(orManager: false), handler: confirm),
    ]
  }

  private func sendCode(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    let person = try await request.database.read { try request.subject(in: $0, asOwner: true) }
    let number = try typedNumber(of: person)
    try request.throttle.take(Self.codesFromAddress, from: request.address)
    try request.throttle.take(Self.codeLimit, for: "\(person.id)", from: request.address)
    try request.throttle.take(Self.codeLimit, for: number.description, from: request.address)
    try await request.database.write { try queueCode(to: number, for: person, in: $0) }
    return try request.answer(["number": number.description], status: 202)
  }

  private func typedNumber(of person: Person) throws -> PhoneNumber {
    guard let texts else {
      throw Problem.conflict("This server sends no texts. Its operator can set `sms`.", code: "no_texts")
    }
    guard let typed = person.phone else { throw Problem.conflict("Save a `phone` first.", code: "no_phone") }
    let facts = try PhoneNumber.Facts(written: Field(typed.json, at: "phone"), in: texts.homeRegion)
    if let objection = texts.objection(to: facts) { throw Problem.invalid(objection, code: "number_not_allowed") }
    return facts.number
  }

  private func queueCode(to number: PhoneNumber, for person: Person, in transaction: AppTransaction) throws {
    let outlet = ContactWay.sms.outlet
    guard try !transaction.addressBook.hasStoppedTexts(number) else {
      throw Problem.conflict("That number has replied STOP. Reply START from it first.", code: "texts_stopped")
    }
    guard try OutletMeter(of: outlet, in: transaction)?.room(for: .half) != 0 else {
      throw Problem(status: 429, code: "daily_limit", "No more codes can be sent today. Try again tomorrow.")
    }
    try transaction.numberCodes.expect(number, from: person.id)
    var message = OutgoingMessage(
      to: outlet, body: TelephoneProvider.phrases.fill("code", in: person.language), priority: .high,
      expiresAt: transaction.now + NumberCodeStore.lifetime)
    message.address = number.description
    message.person = person.id
    message.purpose = NumberCodeStore.purpose
    try transaction.outgoing.enqueue(message)
  }

  private func confirm(_ request: RequestContext) async throws -> Response {
    let id = try await request.database.read { try request.subject(in: $0, asOwner: true).id }
    let code = try await request.body().only(["code"]).required("code").string(limit: 20).filter { !$0.isWhitespace }
    try request.throttle.take(.guesses, for: "number of \(id)", from: request.address)
    let answer = try await request.database.write { transaction in
      let person = try transaction.people.lock(id)
      guard let number = try transaction.numberCodes.redeem(code, of: id), number == (try typedNumber(of: person))
      else {
        throw Problem.invalid("The `code` is wrong or has expired. Ask for a new one.", code: "wrong_code")
      }
      try transaction.people.setVerifiedNumber(number, of: id)
      return try PersonAnswer(transaction.people.get(id), in: transaction)
    }
    return try request.answer(answer)
  }
}
