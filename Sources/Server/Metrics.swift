import Delivery
import TocsinFormats
import TocsinSupport

/// Requests since the server started, by route and status.
final class RequestCounts: Sendable {
  struct Key: Hashable {
    let route: String
    let status: Int
  }

  private let totals = Mutex<[Key: (count: Int, seconds: Double)]>([:])

  func add(route: String, status: Int, seconds: Double) {
    totals.withLock { totals in
      let old = totals[Key(route: route, status: status)] ?? (0, 0)
      totals[Key(route: route, status: status)] = (old.count + 1, old.seconds + seconds)
    }
  }

  var snapshot: [(key: Key, value: (count: Int, seconds: Double))] {
    totals.withLock { $0 }.sorted { ($0.key.route, $0.key.status) < ($1.key.route, $1.key.status) }
  }
}

extension Node {
  /// In Prometheus's text format. No label holds a character that would need escaping.
  func metrics() async throws -> String {
    var text = ""
    func family(
      _ name: String, _ type: String, _ help: String, _ samples: [(labels: String, value: any CustomStringConvertible)]
    ) {
      text += "# HELP tocsin_\(name) \(help)\n# TYPE tocsin_\(name) \(type)\n"
      for (labels, value) in samples { text += "tocsin_\(name)\(labels.isEmpty ? "" : "{\(labels)}") \(value)\n" }
    }
    let health = try await health()
    let channels = health.channels.map { status in
      let channel = status.channel
      return (
        labels: "app=\"\(channel.app)\",platform=\"\(channel.platform)\",environment=\"\(channel.environment)\"",
        status: status
      )
    }
    let backlog = engine.backlog
    family("build_info", "gauge", "The running version.", [("version=\"\(version)\"", 1)])
    family("start_time_seconds", "gauge", "When the server started.", [("", startedAt.seconds)])
    family("store_up", "gauge", "Whether the store works.", [("", health.storeTrouble == nil ? 1 : 0)])
    family(
      "store_waiting_writes", "gauge", "Transactions that wait for the writer.", [("", keeper.store.waitingWrites)])
    family("channel_up", "gauge", "0 while a channel is parked.", channels.map { ($0, $1.trouble == nil ? 1 : 0) })
    family("channel_connections", "gauge", "Open connections to the provider.", channels.map { ($0, $1.connections) })
    family("pushes_in_flight", "gauge", "Pushes that wait for an answer.", channels.map { ($0, $1.totals.inFlight) })
    family(
      "pushes_total", "counter", "Answered tries, by what came of them.",
      channels.flatMap { labels, status in
        [("accepted", status.totals.accepted), ("failed", status.totals.failed), ("retried", status.totals.retried)]
          .map { ("\(labels),result=\"\($0)\"", $1) }
      })
    family(
      "pushes_queued", "gauge", "Pushes in the queue, by priority.",
      channels.flatMap { labels, status in
        (0...5).map { level in
          (
            "\(labels),priority=\"\(level)\"",
            backlog.first { $0.channel == status.channel.id && $0.priority == level }?.pushes ?? 0
          )
        }
      })
    family(
      "certificate_expiry_seconds", "gauge", "When a certificate expires.",
      secrets.withLock { $0.expiries }.map { ("owner=\"\($0.owner)\"", $0.at.seconds) })
    let warningCounts = Dictionary(grouping: health.warnings, by: \.code).mapValues(\.count)
    family(
      "warnings", "gauge", "Ways in which someone would go untold, by their code in /v1/status.",
      warningCounts.sorted { $0.key < $1.key }.map { ("code=\"\($0.key)\"", $0.value) })
    family(
      "feed_up", "gauge", "0 while a feed is failing.",
      health.feeds.map { ("feed=\"\($0.name)\"", $0.failures == 0 ? 1 : 0) })
    family("events_unplaced", "gauge", "Live events that should go out and have no area.", [("", health.unplaced)])
    let served = requests.snapshot.map { (labels: "route=\"\($0.route)\",status=\"\($0.status)\"", totals: $1) }
    family("http_requests_total", "counter", "Answered requests.", served.map { ($0, $1.count) })
    family("http_request_seconds_total", "counter", "Time spent on them.", served.map { ($0, $1.seconds) })
    return text
  }
}
