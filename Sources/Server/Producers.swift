import API
import Accounts
import Alerts
import Care
import CheckIn
import Delivery
import Disasters
import Formats
import Messages
import People
import Places
import Runs
import Support

/// Where the producers join the server.
enum Producers {
  static var hooks: Hooks {
    var hooks = Hooks()
    hooks.addCare()
    hooks.addCheckIn()
    hooks.addMessages()
    hooks.addPlaces()
    hooks.addRuns()
    hooks.listed = { try $0.mail($1, listed: $2.map(\.device), isFirst: $3) }
    return hooks
  }

  static func chores(for configuration: Configuration) -> Chores {
    var chores = Chores()
    chores.timers[.event] = { try $0.reviewEvent($1) }
    chores.timers.merge(TimerKind.careHandlers) { first, _ in first }
    chores.timers.merge(TimerKind.checkInHandlers) { first, _ in first }
    chores.timers.merge(TimerKind.runHandlers) { first, _ in first }
    let kept = configuration.retention.alerts
    chores.pruners = [
      { try $0.pruneHelpRequests(before: $0.now - kept) }, { try $0.pruneHazards(before: $0.now - kept) },
      configuration.retention.prune, configuration.care.prune, { try $0.pruneEvents() }, { try $0.pruneSessions() },
      Webhook.prune, { try $0.pruneGuides() },
    ]
    return chores
  }
}

extension Node {
  var producerRoutes: [Route] {
    CheckInRoutes.all + MessageRoutes.all + PlaceRoutes.all + GuideRoutes.all + RunRoutes.all
      + AccountRoutes(configuration.accounts).all
      + CareRoutes(configuration.care, browser: configuration.browser).all
      + DisasterRoutes(feeds: configuration.feeds, browser: configuration.browser, sizeLimit: configuration.areaBytes)
      .all
  }

  /// Each runs until it is cancelled.
  var backgroundJobs: [@Sendable () async -> Void] {
    var jobs: [@Sendable () async -> Void] = configuration.feeds.map {
      Poller($0, keeper: keeper, browser: configuration.browser, log: log).run
    }
    if let server = configuration.accounts.mail {
      jobs.append(Mailer(server, keeper: keeper, siteURL: configuration.url, log: log).run)
    }
    jobs.append(keeper.keepCataloguesWarm)
    for hook in configuration.webhooks { jobs.append { [keeper, clock] in await hook.run(keeper, clock: clock) } }
    return jobs
  }

  /// Empty while the store is down.
  func sources() async -> (feeds: [FeedStatus], unplaced: Int) {
    (try? await keeper.read { [feeds = configuration.feeds] in try (feeds.map($0.status), $0.unplacedEventCount()) })
      ?? ([], 0)
  }

  func webhookStatus() async -> [JSON] {
    (try? await keeper.read { [hooks = configuration.webhooks] books in try hooks.map { try $0.status(in: books) } })
      ?? []
  }

  func mailStatus() async -> JSON {
    let outbox = try? await keeper.read { try $0.outboxStatus() }
    let state = configuration.accounts.mail == nil ? "off" : outbox?.error == nil ? "ok" : "failing"
    return ["state": state, "waiting": outbox?.waiting, "error": outbox?.error]
  }
}
