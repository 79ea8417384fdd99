import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// A patient's call for help.
enum SOSRoutes {
  static let all = [
    Route("POST", "/v1/sos", .recipient, traits: [.callForHelp], handler: callCaretakers)
  ]

  private static func callCaretakers(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(mayBeEmpty: true).only(["location"])
    let location = try body["location"].map { try Fix($0, now: request.now) }
    let called = try await request.database.write(.urgent) { transaction -> Int? in
      guard let person = request.caller.person ?? request.caller.device?.unconfirmedFor else { return nil }
      let reporter = Reporter(
        person: person, device: request.caller.device?.id, isConfirmed: request.caller.person != nil)
      return try transaction.sos.callCaretakers(by: reporter, saying: nil, reporting: location)
    }
    guard let called else {
      let advice = HelpAnswer.phrases.fill("help.call_emergency", in: "en", request.installation.emergencyPhraseValues)
      throw Problem.conflict("Nobody looks after this person, so nobody was told. " + advice, code: "no_caretaker")
    }
    let answer =
      if called > 0 {
        HelpAnswer(called: called, phrase: "care.sos_sent", from: .care, for: request)
      } else {
        HelpAnswer(called: called, phrase: "help.nobody.body", from: HelpAnswer.phrases, for: request)
      }
    return try request.answer(answer, status: 202)
  }
}
