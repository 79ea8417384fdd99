import TocsinFeatureKit
import TocsinSupport

/// Requests since the server started, by route and status.
final class RequestCounts: Sendable {
  private struct Key: Hashable, Comparable {
    let route: String
    let status: Int

    static func < (left: Key, right: Key) -> Bool {
      left.route == right.route ? left.status < right.status : left.route < right.route
    }
  }

  private struct Total {
    var count = 0
    var seconds = 0.0
  }

  private let totals = Mutex<[Key: Total]>([:])

  func add(route: String, status: Int, seconds: Double) {
    let key = Key(route: route, status: status)
    totals.withLock { totals in
      totals[key, default: Total()].count += 1
      totals[key, default: Total()].seconds += seconds
    }
  }

  var metrics: [Metric] {
    var counts: [Metric.Sample] = []
    var times: [Metric.Sample] = []
    for (key, total) in totals.withLock({ $0 }).sorted(by: { $0.key < $1.key }) {
      let labels: KeyValuePairs = ["route": key.route, "status": "\(key.status)"]
      counts.append(Metric.Sample(total.count, labels))
      times.append(Metric.Sample(total.seconds, labels))
    }
    return [
      Metric("http_requests_total", .counter, help: "Answered requests.", counts),
      Metric("http_request_seconds_total", .counter, help: "Time spent on them.", times),
    ]
  }
}
