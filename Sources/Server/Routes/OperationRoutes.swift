import API
import Alerts
import Delivery
import TocsinFormats
import TocsinNetworking
import TocsinSupport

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

  private func status() async throws -> JSON {
    let health = try await health()
    let backlog = engine.backlog
    let store: JSON = [
      "kind": keeper.store.location.dialect.rawValue, "state": health.storeTrouble == nil ? "ok" : "unavailable",
      "error": health.storeTrouble,
    ]
    var mail = Self.view(of: health.outlets[.email])
    if configuration.accounts.mail == nil { mail["state"] = "off".json }
    let webhooks = configuration.webhooks.map { webhook in
      var view = Self.view(of: health.outlets[webhook.outlet])
      view["name"] = webhook.listener.name.json
      return view
    }
    return [
      "state": health.isDegraded ? "degraded" : "ok", "version": version, "started_at": startedAt,
      "warnings": health.warnings, "store": store, "feeds": health.feeds, "unplaced": health.unplaced, "mail": mail,
      "webhooks": webhooks, "channels": health.channels.map { Self.view(of: $0, backlog: backlog) },
    ]
  }

  /// An outlet whose queue cannot be read sends nothing.
  private static func view(of outlet: OutletStatus?) -> JSON {
    let isWorking = outlet != nil && outlet?.error == nil
    return [
      "state": isWorking ? "ok" : "failing", "waiting": outlet?.waiting, "error": outlet?.error,
      "undelivered": outlet?.undelivered,
    ]
  }

  private static func view(of status: ChannelStatus, backlog: [Backlog]) -> JSON {
    let (channel, totals) = (status.channel, status.totals)
    let queued = (0...5).map { level in backlog.first { $0.channel == channel.id && $0.priority == level }?.pushes ?? 0
    }
    return [
      "app": channel.app, "platform": channel.platform, "environment": channel.environment,
      "state": status.trouble != nil
        ? "parked" : status.failure != nil ? "failing" : status.connections > 0 ? "ok" : "idle",
      "error": status.trouble ?? status.failure,
      "warning": status.warning, "last_error": status.lastError?.text, "last_error_at": status.lastError?.at,
      "connections": status.connections, "in_flight": totals.inFlight, "queued": queued, "accepted": totals.accepted,
      "failed": totals.failed, "retried": totals.retried,
    ]
  }
}
