import API
import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension Node {
  /// Transactions waiting for the writer, beyond which alerts below priority 4 are turned away.
  private static let writerLimit = 2000

  var publishingRoutes: [Route] {
    [
      Route("POST", "/v1/alerts", .role(.publisher), isPublishing: true, handler: publish),
      Route("POST", "/v1/alerts/{id}/updates", .role(.publisher), isPublishing: true) { [self] call in
        try await Self.amend(call, limit: configuration.areaBytes) { body in
          let change = try Amendment(update: body, in: call.installation)
          return { [level = approvalLevel(for: call)] in
            try $0.update(call.id(.alert), with: change, by: call.actor, approvalFrom: level)
          }
        }
      },
      Route("POST", "/v1/alerts/{id}/cancel", .role(.publisher), isPublishing: true) { call in
        try await Self.amend(call) { body in
          let allClear = try Amendment(allClear: body)
          return { try $0.cancel(call.id(.alert), allClear: allClear, by: call.actor) }
        }
      },
      Route("POST", "/v1/alerts/{id}/approve", .role(.publisher), isPublishing: true) { call in
        try await Self.amend(call) { body in
          let revision = try body.only(["revision"])["revision"]?.int(1...10_000)
          return { try $0.approve(call.id(.alert), revision: revision, by: call.actor) }
        }
      },
      Route("POST", "/v1/alerts/{id}/ack", .recipient) { call in
        try await call.body(mayBeEmpty: true).only([])
        try await call.keeper.write {
          try $0.acknowledge(call.id(.alert), device: call.caller.device?.id, person: call.caller.person)
        }
        return .noContent
      },
    ]
  }

  @Sendable private func publish(_ call: Call) async throws -> Response {
    let (body, draft, isDryRun): (Field, Draft, Bool)
    do {
      isDryRun = try call.query("dry_run")["dry_run"]?.bool() ?? false
      body = try await call.body(limit: configuration.areaBytes)
      draft = try Draft(body, in: call.installation, now: call.now)
      try call.actor.checkMayUse(draft.priority)
      if call.caller.signIn != nil, let author = body["author"] {
        throw author.refusal("must be left out. It is the person who signed in.")
      }
    } catch {
      try call.takeTurn()
      throw error
    }
    try call.takeTurn(isUrgent: draft.priority.isUrgent && !isDryRun)
    guard !isDryRun else {
      let (count, unlocated) = try await call.keeper.read(.bulk) { books in
        let audience = try books.resolved(draft.audience)
        return try (books.reach(of: audience), books.unlocated(in: audience))
      }
      return Response(json: ["recipients": count, "unlocated": unlocated, "public": draft.isPublic])
    }
    let key = try call.idempotencyKey(for: body)
    if !draft.priority.isUrgent, isOverloaded(for: draft.audience) {
      // Whoever repeats a request that was accepted must hear so, whatever the load.
      if key != nil,
        let known = try await call.keeper.read(
          .normal, { books in try books.replay(key, by: call.actor).map(books.view) })
      {
        return Response(202, json: known)
      }
      throw Problem(
        status: 429, code: "overloaded", "Too much is waiting to be sent. Only priorities 4 and 5 are taken now.",
        retryAfter: 5)
    }
    return try await Self.commit(call, key: key, isUrgent: draft.priority.isUrgent) {
      [level = approvalLevel(for: call)] books in
      var draft = draft
      draft.isHeld = level.map { draft.priority >= $0 } ?? false
      let alert = try books.publish(draft, by: call.actor)
      if alert.isHeld { try books.awaitSecondPerson(for: alert, writtenBy: call.actor) }
      return alert
    }
  }

  /// A key is a program, such as a fire panel, and waits for nobody.
  private func approvalLevel(for call: Call) -> Priority? {
    call.caller.signIn == nil ? nil : configuration.web.approvalFrom
  }

  /// An app whose provider is down fills only its own share of the queue.
  func isOverloaded(for audience: Audience) -> Bool {
    let backlog = engine.backlog
    guard keeper.store.waitingWrites <= Self.writerLimit else { return true }
    guard backlog.reduce(0, { $0 + $1.batches }) >= configuration.backlog else { return false }
    return (audience.apps ?? keeper.installation.apps).allSatisfy { app in
      let channels = keeper.installation.channels.filter { $0.app == app }.map(\.id)
      return backlog.filter { channels.contains($0.channel) }.reduce(0) { $0 + $1.batches } >= configuration.backlog
    }
  }

  /// A correction is urgent whatever it corrects, and is never turned away for load.
  private static func amend(
    _ call: Call, limit: Int? = nil, _ read: (Field) throws -> @Sendable (Books) throws -> Alert
  ) async throws
    -> Response
  {
    try call.takeTurn(isUrgent: true)
    _ = try call.query()
    let body = try await call.body(mayBeEmpty: true, limit: limit)
    let work = try read(body)
    return try await commit(call, key: call.idempotencyKey(for: body), isUrgent: true) { books in
      _ = try books.published(call.id(.alert))
      return try work(books)
    }
  }

  private static func commit(
    _ call: Call, key: IdempotencyKey?, isUrgent: Bool, _ work: @escaping @Sendable (Books) throws -> Alert
  ) async throws -> Response {
    let view = try await call.keeper.write(isUrgent ? .urgent : .normal) { books in
      books.view(of: try books.once(key, by: call.actor) { try work(books) })
    }
    return Response(202, json: view)
  }
}
