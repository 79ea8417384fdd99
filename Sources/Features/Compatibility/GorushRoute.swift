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
    try request.takeTurn()
    let wanted = try await GorushRequest(
      request.body(), from: request.caller.grant, in: request.installation, now: request.now)
    if wanted.items.contains(where: { request.server.state.isOverloaded(for: $0.draft.audience) }) {
      throw Problem(status: 429, code: "overloaded", "max capacity reached", retryAfter: overloadWait)
    }
    let highest = wanted.items.map(\.draft.priority).max() ?? .background
    try await request.database.write(highest.urgency) { transaction in
      for item in wanted.items where !item.devices.isEmpty {
        var draft = item.draft
        draft.audience = Audience(devices: try item.devices.map(transaction.devices.importDevice))
        let alert = try transaction.publishing.publish(draft, by: request.principal)
        // gorush's answer has no way to say that a push waits for approval, and "ok" would be false.
        guard !alert.isHeld else {
          throw Problem.forbidden(
            "That priority needs a second person. Publish it with /v1/alerts.", code: "needs_second_person")
        }
      }
    }
    return Answer(counts: wanted.tokenCount, logs: wanted.failures)
  }
}
