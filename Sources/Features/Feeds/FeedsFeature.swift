import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Turns the messages of official sources into alerts, and gives public alerts out again as CAP.
package struct FeedsFeature: Feature {
  package static let migrations = [Migration.feeds, .posters, .incidents]
  package static let settingKeys = ["feeds"]
  private static let feedLimit = 200

  let feeds: [Feed]

  package init(_ settings: Settings) throws(Problem) {
    var feeds: [Feed] = []
    for entry in try settings.root["feeds"]?.list(limit: Self.feedLimit, mayBeEmpty: true) ?? [] {
      let feed = try Feed(entry, folder: settings.folder)
      guard !feeds.contains(where: { $0.name == feed.name }) else {
        throw entry.refusal("has the `name` of another feed.")
      }
      if let missing = feed.rules.reach.first(where: { settings.root[$0.way.section] == nil })?.way {
        throw entry.refusal("has a step by \(missing), and the configuration has no `\(missing.section)` section.")
      }
      feeds.append(feed)
    }
    self.feeds = feeds
  }

  private var polledFeeds: [Feed] { feeds + feeds.compactMap(\.cancels) }

  package var routes: [Route] {
    [IngestRoute(feeds: feeds).route] + EventRoutes.all + ZoneRoutes.all + PublicRoutes(feeds: feeds).all
  }

  package var timers: [TimerHandler] {
    [TimerHandler(.eventReview) { event, transaction in try transaction.reconciler.review(event) }]
  }

  package var observers: [Observer] {
    [Observer(of: WarningsWanted.self, Self.warnOfUnplacedEvents), Observer(of: ClockSetBack.self, Self.followClock)]
  }

  package var pruners: [Pruner] {
    [Pruner("events") { transaction in try transaction.events.prune() }]
  }

  package func jobs(in server: ServerContext) -> [BackgroundJob] {
    polledFeeds.map { feed in Poller(feed, in: server).run }
  }

  private struct StatusMembers: Encodable {
    let feeds: [FeedStatus]
    let unplaced: Int
  }

  package func status(in transaction: AppTransaction?) throws -> PluginStatus {
    let statuses = try polledFeeds.compactMap { feed in try transaction?.feeds.status(of: feed) }
    let unplaced = try transaction?.events.unplacedCount() ?? 0
    let samples = statuses.map { Metric.Sample($0.failures == 0 ? 1 : 0, ["feed": $0.name]) }
    let metrics = [
      Metric("feed_up", help: "0 while a feed is failing.", samples),
      Metric("events_unplaced", help: "Live events that should go out and have no area.", [Metric.Sample(unplaced)]),
    ]
    return PluginStatus(
      StatusMembers(feeds: statuses, unplaced: unplaced), warnings: statuses.compactMap(\.warning), metrics: metrics)
  }

  @Sendable private static func warnOfUnplacedEvents(_: WarningsWanted, in transaction: AppTransaction) throws
    -> [Warning]
  {
    let unplaced = try transaction.events.unplacedCount()
    guard unplaced > 0 else { return [] }
    let text = "Official warnings that have no area and reach nobody: \(unplaced.grouped). See Review in the console."
    return [.gap("event_unplaced", text)]
  }

  @Sendable private static func followClock(_ setback: ClockSetBack, in transaction: AppTransaction) throws {
    try transaction.feeds.moveTurnsBack(by: setback.milliseconds)
    // An agency's times do not move with our clock, so each live event gives its alerts their true expiry again.
    try transaction.reconciler.scheduleReviewOfAlertedEvents()
  }
}
