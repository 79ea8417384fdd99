import TocsinDelivery
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What operators and their tools ask.
extension Services {
  var operationRoutes: [Route] {
    [
      Route("GET", "/healthz", .probe, traits: [.watchful]) { try $0.answer(["status": "ok"]) },
      Route("GET", "/readyz", .probe, traits: [.watchful], handler: readiness),
      Route("GET", "/metrics", .localOrAdmin) { [self] _ in
        let text = try await metrics().map(\.exposition).joined()
        return Response(headers: ["content-type": "text/plain; version=0.0.4; charset=utf-8"], body: text.bytes)
      },
      Route("GET", "/v1/status", .role(.admin), handler: status),
    ]
  }

  @Sendable private func readiness(_ request: RequestContext) async throws -> Response {
    guard !isDraining.load(ordering: .relaxed) else {
      throw Problem(status: 503, code: "draining", "The server is stopping.")
    }
    guard await storeTrouble() == nil else {
      throw Problem(status: 503, code: "store_unavailable", "The store is down or full.", retryAfter: 2)
    }
    return try request.answer(["status": "ready"])
  }

  @Sendable private func status(_ request: RequestContext) async throws -> Response {
    let health = try await health()
    let store = StatusAnswer.StoreAnswer(
      kind: configuration.database.dialect.rawValue, state: health.storeTrouble == nil ? "ok" : "unavailable",
      error: health.storeTrouble)
    let own = StatusAnswer(
      state: health.isDegraded ? "degraded" : "ok", version: Release.version, startedAt: startedAt,
      warnings: health.warnings, store: store, channels: health.channels.map { ChannelAnswer($0, in: health) })
    return try request.answer(Merged([own] + health.plugins.map(\.members)))
  }
}

private struct StatusAnswer: Encodable {
  struct StoreAnswer: Encodable {
    let kind: String
    let state: String
    @Nullable var error: String?
  }

  let state: String
  let version: String
  let startedAt: Instant
  let warnings: [Warning]
  let store: StoreAnswer
  let channels: [ChannelAnswer]
}

private struct ChannelAnswer: Encodable {
  let app: String
  let platform: Platform
  let environment: Environment
  let state: String
  @Nullable var error: String?
  @Nullable var warning: String?
  @Nullable var lastError: String?
  @Nullable var lastErrorAt: Instant?
  let connections: Int
  let inFlight: Int
  /// For each priority from 0 to 5.
  let queued: [Int]
  let accepted: Int
  let failed: Int
  let retried: Int

  init(_ status: ChannelStatus, in health: Health) {
    app = status.channel.app
    platform = status.channel.platform
    environment = status.channel.environment
    state = Self.state(of: status)
    error = status.trouble ?? status.failure
    warning = status.warning
    lastError = status.lastError?.text
    lastErrorAt = status.lastError?.at
    connections = status.connections
    inFlight = status.totals.inFlight
    queued = Priority.allCases.map { health.pushesQueued(on: status.channel, at: $0) }
    accepted = status.totals.accepted
    failed = status.totals.failed
    retried = status.totals.retried
  }

  private static func state(of status: ChannelStatus) -> String {
    if status.trouble != nil { return "parked" }
    if status.failure != nil { return "failing" }
    return status.connections > 0 ? "ok" : "idle"
  }
}
