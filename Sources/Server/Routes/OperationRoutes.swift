import API
import Delivery
import Formats
import Networking
import Support

/// What operators and their tools ask.
extension Node {
  var operationRoutes: [Route] {
    [
      Route("GET", "/healthz", .probe) { _ in Response(json: ["status": "ok"]) },
      Route("GET", "/readyz", .probe) { [self] _ in
        guard !isDraining.load(ordering: .relaxed) else {
          throw Problem(status: 503, code: "draining", "The server is stopping.")
        }
        guard await storeTrouble() == nil else {
          throw Problem(status: 503, code: "store_unavailable", "The store is down or full.", retryAfter: 2)
        }
        return Response(json: ["status": "ready"])
      },

      Route("GET", "/metrics", .localOrAdmin) { [self] _ in
        Response(headers: ["content-type": "text/plain; version=0.0.4; charset=utf-8"], body: try await metrics().bytes)
      },
      Route("GET", "/v1/status", .role(.admin)) { [self] _ in Response(json: try await status()) },
    ]
  }

  func storeTrouble() async -> String? {
    do { try await keeper.read(.urgent) { _ = try $0.db.number("SELECT 1 FROM counters") } } catch { return "\(error)" }
    return keeper.store.trouble
  }

  private func status() async throws -> JSON {
    let (trouble, channels, backlog) = (await storeTrouble(), try await engine.status(), engine.backlog)
    let warnings = secrets.withLock { $0.warnings(at: clock.now) }
    let (feeds, unplaced) = await sources()
    let isWell = trouble == nil && channels.allSatisfy { $0.trouble == nil } && feeds.allSatisfy { $0.failures == 0 }
    let store: JSON = [
      "kind": keeper.store.location.dialect.rawValue, "state": trouble == nil ? "ok" : "unavailable", "error": trouble,
    ]
    return [
      "state": isWell ? "ok" : "degraded", "version": version, "started_at": startedAt, "warnings": warnings,
      "store": store, "feeds": feeds, "unplaced": unplaced, "mail": await mailStatus(),
      "webhooks": await webhookStatus(),
      "channels": channels.map { Self.view(of: $0, backlog: backlog) },
    ]
  }

  private static func view(of status: ChannelStatus, backlog: [Backlog]) -> JSON {
    let (channel, totals) = (status.channel, status.totals)
    let queued = (0...5).map { level in backlog.first { $0.channel == channel.id && $0.priority == level }?.pushes ?? 0
    }
    return [
      "app": channel.app, "platform": channel.platform, "environment": channel.environment,
      "state": status.trouble != nil ? "parked" : status.connections > 0 ? "ok" : "idle", "error": status.trouble,
      "warning": status.warning, "last_error": status.lastError?.text, "last_error_at": status.lastError?.at,
      "connections": status.connections, "in_flight": totals.inFlight, "queued": queued, "accepted": totals.accepted,
      "failed": totals.failed, "retried": totals.retried,
    ]
  }
}
