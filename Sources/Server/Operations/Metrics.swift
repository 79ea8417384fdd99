import TocsinDelivery
import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension Services {
  func metrics() async throws -> [Metric] {
    let health = try await health()
    let parts = [
      serverMetrics(health), Self.channelMetrics(health), health.plugins.flatMap(\.metrics), requests.metrics,
    ]
    return Array(parts.joined())
  }

  private func serverMetrics(_ health: Health) -> [Metric] {
    typealias Sample = Metric.Sample
    let expiries = secrets.withLock { $0.expiries }.map { Sample($0.time.seconds, ["owner": $0.owner]) }
    let warningsByCode = Dictionary(grouping: health.warnings, by: \.code).sorted { $0.key < $1.key }
    let warnings = warningsByCode.map { Sample($0.value.count, ["code": $0.key]) }
    return [
      Metric("build_info", help: "The running version.", [Sample(1, ["version": Release.version])]),
      Metric("start_time_seconds", help: "When the server started.", [Sample(startedAt.seconds)]),
      Metric("store_up", help: "Whether the store works.", [Sample(health.storeTrouble == nil ? 1 : 0)]),
      Metric(
        "store_waiting_writes", help: "Transactions that wait for the writer.", [Sample(database.store.waitingWrites)]),
      Metric("certificate_expiry_seconds", help: "When a certificate expires.", expiries),
      Metric("warnings", help: "Ways in which someone would go untold, by their code in /v1/status.", warnings),
    ]
  }

  private static func channelMetrics(_ health: Health) -> [Metric] {
    func samples(_ value: (ChannelStatus) -> Int) -> [Metric.Sample] {
      health.channels.map { Metric.Sample(value($0), $0.labels) }
    }
    var results: [Metric.Sample] = []
    var queued: [Metric.Sample] = []
    for status in health.channels {
      results.append(Metric.Sample(status.totals.accepted, status.labels, ["result": "accepted"]))
      results.append(Metric.Sample(status.totals.failed, status.labels, ["result": "failed"]))
      results.append(Metric.Sample(status.totals.retried, status.labels, ["result": "retried"]))
      for priority in Priority.allCases {
        let pushes = health.pushesQueued(on: status.channel, at: priority)
        queued.append(Metric.Sample(pushes, status.labels, ["priority": "\(priority.rawValue)"]))
      }
    }
    return [
      Metric("channel_up", help: "0 while a channel is parked.", samples { $0.trouble == nil ? 1 : 0 }),
      Metric("channel_connections", help: "Open connections to the provider.", samples(\.connections)),
      Metric("pushes_in_flight", help: "Pushes that wait for an answer.", samples(\.totals.inFlight)),
      Metric("pushes_total", .counter, help: "Answered tries, by what came of them.", results),
      Metric("pushes_queued", help: "Pushes in the queue, by priority.", queued),
    ]
  }
}

extension ChannelStatus {
  fileprivate var labels: KeyValuePairs<String, String> {
    ["app": channel.app, "platform": channel.platform.rawValue, "environment": channel.environment.rawValue]
  }
}

extension Metric {
  /// In Prometheus's text format.
  var exposition: String {
    var text = "# HELP tocsin_\(name) \(help)\n# TYPE tocsin_\(name) \(kind)\n"
    for sample in samples {
      let labels = sample.labels.isEmpty ? "" : "{\(sample.labels.joined(separator: ","))}"
      text += "tocsin_\(name)\(labels) \(sample.value)\n"
    }
    return text
  }
}
