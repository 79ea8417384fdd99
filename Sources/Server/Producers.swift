import API
import Accounts
import Alerts
import Care
import CheckIn
import Delivery
import Disasters
import Messages
import People
import Places
import Runs
import TocsinFormats
import TocsinSupport

/// Where the producers join the server.
enum Producers {
  static var hooks: Hooks {
    var hooks = Hooks()
    hooks.addCare()
    hooks.addCheckIn()
    hooks.addDisasters()
    hooks.addMessages()
    hooks.addPlaces()
    hooks.addRuns()
    hooks.listed = { try $0.mail($1, listed: $2.map(\.device), isFirst: $3) }
    hooks.instructionChanged = { try $0.withdrawLetters(of: $1) }
    return hooks
  }

  /// Gives an installation all that follows from the configuration.
  static func complete(_ installation: inout Installation, from configuration: Configuration, log: Log) {
    installation.hooks = hooks
    installation.url = configuration.url
    installation.listeners = configuration.webhooks.map(\.listener)
    installation.canMail = configuration.accounts.mail != nil
    installation.emergencyNumber = configuration.web.emergencyNumber
    installation.log = log
  }

  static func transports(for configuration: Configuration, clock: any TimeSource) -> [any OutletTransport] {
    let webhooks: [any OutletTransport] = configuration.webhooks.map { WebhookTransport(webhook: $0, clock: clock) }
    guard let server = configuration.accounts.mail else { return webhooks }
    return [MailTransport(server, clock: clock)] + webhooks
  }

  static func chores(for configuration: Configuration) -> Chores {
    var chores = Chores()
    chores.timers[.event] = { try $0.reviewEvent($1) }
    chores.timers.merge(TimerKind.careHandlers) { first, _ in first }
    chores.timers.merge(TimerKind.checkInHandlers) { first, _ in first }
    chores.timers.merge(TimerKind.runHandlers) { first, _ in first }
    let kept = configuration.retention.alerts
    chores.pruners["requests for help"] = { try $0.pruneHelpRequests(before: $0.now - kept) }
    chores.pruners["hazards"] = { try $0.pruneHazards(before: $0.now - kept) }
    chores.pruners["alerts"] = configuration.retention.prune
    chores.pruners["patients' history"] = configuration.care.prune
    chores.pruners["events"] = { try $0.pruneEvents() }
    chores.pruners["sessions"] = { try $0.pruneSessions() }
    chores.pruners["guides"] = { try $0.pruneGuides() }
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
    jobs.append(keeper.keepCataloguesWarm)
    return jobs
  }

  /// Empty while the store is down.
  func sources() async -> (feeds: [FeedStatus], unplaced: Int) {
    (try? await keeper.read { [feeds = configuration.feeds] in try (feeds.map($0.status), $0.unplacedEventCount()) })
      ?? ([], 0)
  }
}
