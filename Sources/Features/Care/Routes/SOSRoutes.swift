import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// A patient's call for help, and a caretaker's test that such a call would reach them.
enum SOSRoutes {
  private struct TestAnswer: Encodable {
    let id: Alert.ID
    let devices: Int
    /// The ways that it takes beside the push.
    let ways: [String]
  }

  static let all = [
    Route("POST", "/v1/test-alerts", .person, handler: sendTest),
    Route("POST", "/v1/sos", .recipient, traits: [.callForHelp], handler: callCaretakers),
  ]

  private static func sendTest(_ request: RequestContext) async throws -> Response {
    let person = try request.signIn().person
    try request.throttle.take(.guesses, for: "test \(person.id)", from: request.address)
    let alert = try await request.database.write { try $0.caretakerChecks.sendTestAlert(to: person) }
    let ways = alert.revision.content.reach.map(\.way.rawValue)
    return try request.answer(
      TestAnswer(id: alert.id, devices: alert.revision.counts.targeted, ways: ways), status: 202)
  }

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
