import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension MockEndpoint {
  /// What was decided about a push, which is all that its answer needs.
  struct Verdict {
    let provider: MockedProvider
    let reaction: Reaction
    let faultyField: String?
  }

  /// The statuses with which FCM and Web Push services may ask the sender to wait.
  private static let statusesWithRetryAfter = [406, 429, 503]
  /// The bytes in each of a UUID's five groups.
  private static let uuidGroupSizes = [4, 2, 2, 2, 6]

  /// Answers a push in the words of its provider.
  func answer(_ exchange: Exchange, with verdict: Verdict) {
    switch verdict.reaction {
    case .accept:
      accept(exchange, as: verdict.provider)
    case .refuse(let reason, let since):
      switch verdict.provider {
      case .apns: refuseAsApple(exchange, reason: reason, since: since, field: verdict.faultyField)
      case .fcm: refuse(exchange, reason: reason, body: GoogleRules.error(reason, field: verdict.faultyField))
      case .webPush: refuse(exchange, reason: reason, body: ["reason": reason])
      }
    case .reset:
      exchange.abort()
    case .ignore:
      break
    }
  }

  private func accept(_ exchange: Exchange, as provider: MockedProvider) {
    switch provider {
    case .apns:
      exchange.respond(200, headers: ["apns-id": messageID(for: exchange)])
    case .fcm:
      let body: JSON = ["name": "projects/mock/messages/\(messageID(for: exchange))"]
      exchange.respond(200, body: body.bytes)
    case .webPush:
      exchange.respond(201)
    }
  }

  private func refuseAsApple(_ exchange: Exchange, reason: String, since: Instant?, field: String?) {
    let status = AppleRules.statuses[reason] ?? 400
    let isTokenGone = status == 410
    let goneSince = isTokenGone ? since ?? clock.now : nil
    let body: JSON = ["reason": reason, "timestamp": goneSince?.milliseconds, "field": field]
    exchange.respond(status, headers: ["apns-id": messageID(for: exchange)], body: body.compacted.bytes)
  }

  private func refuse(_ exchange: Exchange, reason: String, body: JSON) {
    let status = Behaviour.statuses[reason] ?? 400
    let retryAfter = shared.state.withLock { $0.behaviour.retryAfter }
    var headers: Headers = [:]
    if let retryAfter, Self.statusesWithRetryAfter.contains(status) {
      headers.add("retry-after", String(retryAfter))
    }
    exchange.respond(status, headers: headers, body: body.bytes)
  }

  /// The id that the sender gave the push, or else a random one.
  private func messageID(for exchange: Exchange) -> String {
    if let given = exchange.head.headers["apns-id"] { return given }
    let groups = Self.uuidGroupSizes.map { Bytes.random($0).hex }
    return groups.joined(separator: "-")
  }
}
