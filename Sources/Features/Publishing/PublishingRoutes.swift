import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that make or change an alert.
enum PublishingRoutes {
  static let all = [
    Route("POST", "/v1/alerts", .scoped(.publisher), traits: [.publishing], handler: publish),
    Route("POST", "/v1/alerts/{id}/updates", .scoped(.publisher), traits: [.publishing], handler: update),
    Route("POST", "/v1/alerts/{id}/cancel", .scoped(.publisher), traits: [.publishing], handler: cancel),
    Route("POST", "/v1/alerts/{id}/approve", .scoped(.publisher), traits: [.publishing], handler: approve),
    Route("POST", "/v1/alerts/{id}/ack", .recipient, handler: acknowledge),
  ]

  // MARK: New alerts

  private struct NewAlert {
    let body: Field
    let draft: Draft
    let isDryRun: Bool

    init(_ request: RequestContext) async throws {
      isDryRun = try request.query("dry_run")["dry_run"]?.bool() ?? false
      body = try await request.body(limit: request.server.settings.limits.area)
      draft = try Draft(body, in: request.installation, now: request.now)
      // The gate checks this too, but a dry run never gets there, and a refused alert must not take an urgent turn.
      try request.principal.checkMayUse(draft.priority)
      if request.caller.signIn != nil, let author = body["author"] {
        throw author.refusal("must be left out. It is the person who signed in.")
      }
    }
  }

  private struct DryRunAnswer: Encodable {
    let recipients: Int
    let unlocated: Int
    let stale: Int
    let `public`: Bool
    let held: Bool
    /// Only if it would be held.
    let approvers: Int?
  }

  private static func publish(_ request: RequestContext) async throws -> Response {
    let wanted: NewAlert
    do {
      wanted = try await NewAlert(request)
    } catch {
      try request.takeTurn()
      throw error
    }
    let draft = wanted.draft
    try request.takeTurn(isUrgent: draft.priority.isUrgent && !wanted.isDryRun)
    if wanted.isDryRun { return try await dryRun(draft, for: request) }

    let key = try request.idempotencyKey(for: wanted.body)
    if !draft.priority.isUrgent, request.server.state.isOverloaded(for: draft.audience) {
      return try await replayOrTurnAway(request, key: key)
    }
    return try await commit(request, key: key, isUrgent: draft.priority.isUrgent) { gate in
      try gate.publish(draft, by: request.principal)
    }
  }

  private static func dryRun(_ wanted: Draft, for request: RequestContext) async throws -> Response {
    let draft = try await request.database.read { try $0.rights(of: request.principal).admit(wanted) }
    try await request.auditCount(of: wanted.audience, subject: nil)
    let answer = try await request.database.read(.bulk) { transaction in
      let audience = try transaction.zones.resolve(draft.audience)
      let expiry = transaction.now + (draft.lifetime ?? draft.priority.usualLifetime)
      var revision = Revision(draft.priority, draft.content, expiresAt: expiry)
      revision.startsAt = transaction.now
      revision.audience = audience
      let doubtful = try transaction.audiences.countDoubtful(in: audience)
      let isHeld = transaction.publishing.needsApproval(at: draft.priority, by: request.principal)
      let livingTokens = try draft.tokens.count - transaction.devices.dead(among: draft.tokens).count
      let devices = try DryRunAnswer(
        recipients: transaction.audiences.count(audience) + livingTokens, unlocated: doubtful.unlocated,
        stale: doubtful.stale,
        public: draft.isPublic, held: isHeld,
        approvers: isHeld
          ? transaction.approvalCalls.reachableApprovers(of: revision, writtenBy: request.principal) : nil)
      return Merged(devices, try Forecast(of: revision, isRepeated: draft.repetition != nil, in: transaction))
    }
    return try request.answer(answer)
  }

  /// Whoever repeats a request that was accepted must hear so, whatever the load.
  private static func replayOrTurnAway(_ request: RequestContext, key: IdempotencyKey?) async throws -> Response {
    if let key {
      let known = try await request.database.read { transaction in
        try transaction.idempotency.replay(key, by: request.principal).map { AlertAnswer($0, in: transaction) }
      }
      if let known { return try request.answer(known, status: 202) }
    }
    throw Problem.overloaded
  }

  // MARK: Corrections

  private static func update(_ request: RequestContext) async throws -> Response {
    let body = try await readCorrection(request, limit: request.server.settings.limits.area)
    let change = try Amendment(update: body, in: request.installation)
    return try await commit(request, key: request.idempotencyKey(for: body), isUrgent: true) { gate in
      try gate.update(request.id(of: Alert.self), with: change, by: request.principal)
    }
  }

  private static func cancel(_ request: RequestContext) async throws -> Response {
    let body = try await readCorrection(request)
    guard body["retract"] == nil else { return try await retract(request, body: body) }
    let allClear = try Amendment(allClear: body)
    return try await commit(request, key: request.idempotencyKey(for: body), isUrgent: true) { gate in
      try gate.cancel(request.id(of: Alert.self), allClear: allClear, by: request.principal)
    }
  }

  private static func retract(_ request: RequestContext, body: Field) async throws -> Response {
    let wish = try body.required("retract")
    guard try wish.bool(), body.json.members?.count == 1 else {
      throw wish.refusal("must be true, and stand alone. Tocsin words the retraction itself.")
    }
    return try await commit(request, key: request.idempotencyKey(for: body), isUrgent: true) { gate in
      try gate.retract(request.id(of: Alert.self), writingIn: request.browserLanguage, by: request.principal)
    }
  }

  private static func approve(_ request: RequestContext) async throws -> Response {
    let body = try await readCorrection(request)
    let revision = try body.only(["revision"])["revision"]?.int(Revision.numbers)
    return try await commit(request, key: request.idempotencyKey(for: body), isUrgent: true) { gate in
      try gate.approve(request.id(of: Alert.self), revision: revision, by: request.principal)
    }
  }

  /// A correction is urgent whatever it corrects, and is never turned away for load.
  private static func readCorrection(_ request: RequestContext, limit: Int? = nil) async throws -> Field {
    try request.takeTurn(isUrgent: true)
    _ = try request.query()
    return try await request.body(mayBeEmpty: true, limit: limit)
  }

  /// Does `work` once for each key, and answers with the alert when that is on disk.
  private static func commit(
    _ request: RequestContext, key: IdempotencyKey?, isUrgent: Bool,
    _ work: @escaping @Sendable (PublishingGate) throws -> Alert
  ) async throws -> Response {
    let answer = try await request.database.write(isUrgent ? .urgent : .normal) { transaction in
      let alert = try transaction.idempotency.once(key, by: request.principal) { try work(transaction.publishing) }
      return AlertAnswer(alert, in: transaction)
    }
    return Response(202, json: try answer.json())
  }

  // MARK: Acknowledgements

  private static func acknowledge(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    let id = try request.id(of: Alert.self)
    guard let respondent = request.caller.respondent else { throw Problem.notFound("alert") }
    try await request.database.write { transaction in
      try transaction.acknowledgements.acknowledge(id, by: respondent, from: request.caller.device?.id)
    }
    return .noContent
  }
}
