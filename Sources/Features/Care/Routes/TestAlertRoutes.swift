import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// A person's test that an alarm would reach them.
enum TestAlertRoutes {
  private struct SentAnswer: Encodable {
    let id: Alert.ID
    let devices: Int
    /// The ways that it takes beside the push.
    let ways: [String]
  }

  /// What has become of a test's pushes.
  private struct OutcomeAnswer: Encodable, Sendable {
    let accepted: Int
    let pending: Int
    /// Why a provider has not taken one of them.
    @Nullable var refusal: String?
  }

  static let all = [
    Route("POST", "/v1/test-alerts", .person, handler: send),
    Route("GET", "/v1/test-alerts/{id}", .person, handler: showOutcome),
  ]

  private static func send(_ request: RequestContext) async throws -> Response {
    let person = try request.signIn().person
    try request.throttle.take(.guesses, for: "test \(person.id)", from: request.address)
    let alert = try await request.database.write { try $0.caretakerChecks.sendTestAlert(to: person) }
    let ways = alert.revision.content.reach.map(\.way.rawValue)
    return try request.answer(
      SentAnswer(id: alert.id, devices: alert.revision.counts.targeted, ways: ways), status: 202)
  }

  private static func showOutcome(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Alert.self)
    let person = try request.signIn().person.id
    let answer = try await request.database.read { transaction in
      guard try transaction.inbox.addressees(of: id) == [person] else { throw Problem.notFound("test alert") }
      let revision = try transaction.alerts.get(id).revision
      guard revision.content.kind == CaretakerChecks.testKind else { throw Problem.notFound("test alert") }
      let records = try transaction.devices.all(of: person).compactMap { device in
        try transaction.deliveries.record(of: revision.id, to: device.id)
      }
      return OutcomeAnswer(
        accepted: revision.counts.accepted, pending: revision.counts.pending,
        refusal: records.compactMap(\.refusal).first)
    }
    return try request.answer(answer)
  }
}
