import API
import Alerts
import Delivery
import Disasters

/// Where the producers join the server.
enum Producers {
  static func chores(keeping retention: Retention) -> Chores {
    var chores = Chores()
    chores.timers[.event] = { try $0.reviewEvent($1) }
    chores.pruners = [retention.prune, { try $0.pruneEvents() }]
    return chores
  }
}

extension Node {
  var producerRoutes: [Route] {
    DisasterRoutes(feeds: configuration.feeds, browser: configuration.browser, sizeLimit: configuration.areaBytes).all
  }

  /// Each runs until it is cancelled.
  var backgroundJobs: [@Sendable () async -> Void] {
    configuration.feeds.map { Poller($0, keeper: keeper, browser: configuration.browser, log: log).run }
  }

  /// Empty while the store is down.
  func sources() async -> (feeds: [FeedStatus], unplaced: Int) {
    (try? await keeper.read { [feeds = configuration.feeds] in try (feeds.map($0.status), $0.unplacedEventCount()) })
      ?? ([], 0)
  }
}
