import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Takes gorush's request, and answers and refuses as gorush does.
enum GorushRoute {
  static let route = Route(
    "POST", "/api/push", .scoped(.publisher), traits: [.publishing, .basicPassword], handler: push)

  /// Seconds after which a client that was turned away for load may try again.
  private static let overloadWait = 5

  private struct Answer: Encodable {
    let counts: Int
    let logs: [GorushRequest.Failure]
    let success = "ok"
  }

  private struct Refusal: Encodable {
    let code: Int
    let message: String
  }

  private static func push(_ request: RequestContext) async throws -> Response {
    do {
      return try await request.answer(publish(request))
    } catch let problem as Problem {
      var response = try request.answer(Refusal(code: problem.status, message: problem.detail), status: problem.status)
      if let wait = Response(problem).headers["retry-after"] { response.headers.add("retry-after", wait) }
      return response
    }
  }

  private static func publish(_ request: RequestContext) async throws -> Answer {
    let wanted: GorushRequest
    do {
      wanted = try await GorushRequest(
        request.body(), from: request.caller.grant, in: request.installation, now: request.now)
    } catch {
      try request.takeTurn()
      throw error
    }
    let highest = wanted.items.map(\.draft.priority).max() ?? .background
    try request.takeTurn(isUrgent: highest.isUrgent && highest <= request.principal.maxPriority)
    if !highest.isUrgent, wanted.items.contains(where: { request.server.state.isOverloaded(for: $0.draft.audience) }) {
      throw Problem(status: 429, code: "overloaded", "max capacity reached", retryAfter: overloadWait)
    }
    let deadTokens = try await request.database.write(highest.urgency) { transaction in
      var deadTokens: [GorushRequest.Failure] = []
      for item in wanted.items where !item.draft.tokens.isEmpty {
        let alert = try transaction.publishing.publish(item.draft, by: request.principal)
        // gorush's answer has no way to say that a push waits for approval, and "ok" would be false.
        guard !alert.isHeld else {
          throw Problem.forbidden(
            "That priority needs a second person. Publish it with /v1/alerts.", code: "needs_second_person")
        }
        deadTokens += try transaction.devices.dead(among: item.draft.tokens).map(item.failure)
      }
      return deadTokens
    }
    return Answer(counts: wanted.tokenCount, logs: wanted.failures + deadTokens)
  }
}
