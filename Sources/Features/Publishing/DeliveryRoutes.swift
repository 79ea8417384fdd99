import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that tell whom an alert's newest revision has reached, and why not the others.
enum DeliveryRoutes {
  static let all = [
    Route("GET", "/v1/alerts/{id}/deliveries", .scoped(.publisher), handler: listDeliveries),
    Route("GET", "/v1/alerts/{id}/reasons", .scoped(.publisher), handler: listReasons),
    Route("GET", "/v1/alerts/{id}/reach", .scoped(.publisher), handler: countReach),
  ]

  private struct DeliveryAnswer: Encodable {
    let device: Device.ID
    let outcome: String
    @Nullable var reason: String?

    init(_ record: DeliveryRecord) {
      device = record.device
      outcome = record.outcome.name
      reason = record.reason
    }
  }

  private static func listDeliveries(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Device.ID.self, taking: ["device", "outcome"])
    let outcome = try page.query["outcome"].read(outcome)
    let device = try page.query["device"].map { try deviceID($0, ids: request.ids) }
    let id = try request.id(of: Alert.self)
    try await guardWhereabouts(of: id, from: request)

    let records = try await request.database.read { transaction in
      let revision = try transaction.rights(of: request.principal).readableAlert(id).revision.id
      guard let device else {
        return try transaction.deliveries.list(of: revision, with: outcome, after: page.after, limit: page.limit)
      }
      let own = try transaction.deliveries.all(of: revision, in: device...device)
      return Slice(items: own.filter { outcome == nil || $0.outcome == outcome }, next: nil)
    }
    return try request.answer(page.answer(records.items.map(DeliveryAnswer.init), next: records.next))
  }

  private static func outcome(_ field: Field) throws(Problem) -> Outcome {
    guard let outcome = Outcome.allCases.first(where: { $0.name == field.json.string }) else {
      throw field.refusal("must be one of \(Outcome.allCases.map(\.name).joined(separator: ", ")).")
    }
    return outcome
  }

  private static func deviceID(_ field: Field, ids: PublicIDs) throws(Problem) -> Device.ID {
    guard let id = ids.parse(field.json.string ?? "", as: Device.self) else {
      throw field.refusal("is not the id of a device.")
    }
    return id
  }

  /// Only an admin may list the recipients of an area alert, and each look is audited.
  static func guardWhereabouts(of alert: Alert.ID, from request: RequestContext) async throws {
    let isLocated = try await request.database.read { try $0.shapes.isLocated(alert) }
    guard isLocated else { return }
    guard request.caller.has(.admin) else {
      throw Problem.forbidden("The recipients of an area alert tell who was there. This needs the role admin.")
    }
    try await request.database.write { transaction in
      try transaction.audit.record("alert.read_recipients", subject: request.parameters["id"], by: request.principal)
    }
  }

  private struct ReasonAnswer: Encodable {
    let reason: String
    let devices: Int

    /// The most common reason comes first, and equals go by name.
    func precedes(_ other: ReasonAnswer) -> Bool {
      devices == other.devices ? reason < other.reason : devices > other.devices
    }
  }

  private static func listReasons(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Alert.self)
    let counts = try await request.database.read(.bulk) { transaction in
      try transaction.deliveries.reasons(of: transaction.rights(of: request.principal).readableAlert(id).revision.id)
    }
    let reasons = counts.map { ReasonAnswer(reason: $0.key, devices: $0.value) }
    return try request.answer(items: reasons.sorted { $0.precedes($1) })
  }

  private static func countReach(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Alert.self)
    let alert = try await request.database.read { try $0.rights(of: request.principal).readableAlert(id) }
    let revision = alert.revision
    try await request.auditCount(of: revision.audience, subject: id)
    let answer = try await request.database.read(.bulk) { transaction in
      let recipients = try transaction.audiences.count(revision.audience, and: revision.escalation)
      return try Merged(
        ["recipients": recipients], Forecast(of: revision, isRepeated: alert.repetition != nil, in: transaction))
    }
    return try request.answer(answer)
  }
}
