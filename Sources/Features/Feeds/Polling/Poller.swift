import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinOutbound
import TocsinStore
import TocsinSupport

/// Polls one feed. Its state is in the store, where whichever node finds it due takes the turn.
struct Poller: Sendable {
  /// The time between two looks at whether the feed is due.
  private static let checkInterval = Duration.milliseconds(200)
  /// Seconds. The pause after a failure doubles up to this.
  private static let longestPause = 300.0

  private let feed: Feed
  private let database: AppDatabase
  private let fetcher: GuardedFetcher
  private let log: Log

  init(_ feed: Feed, in server: ServerContext) {
    var fetcher = server.settings.fetcher
    fetcher.caFile = feed.caFile
    self.feed = feed
    self.fetcher = fetcher
    database = server.database
    log = server.log
  }

  /// Runs until its task is cancelled.
  func run() async {
    repeat {
      do {
        try await pollIfDue()
      } catch DatabaseError.unavailable {
        // The server's status reports a store that is down.
      } catch {
        log.error("A feed's state cannot be kept", ["feed": feed.name, "reason": "\(error)"])
      }
    } while (try? await Task.sleep(for: Self.checkInterval)) != nil
  }

  private func pollIfDue() async throws {
    let isDue = try await database.read { try $0.feeds.isDue(feed) }
    guard isDue else { return }
    let turn = try await database.write { try $0.feeds.takeTurn(of: feed) }
    guard let turn else { return }

    var pause = backOff(after: turn.failures)
    do {
      let answer = try await fetcher.get(feed.url, from: feed.url, headers: turn.validators.requestHeaders)
      if let asked = answer.headers["retry-after"].flatMap({ Int($0) }) {
        pause = max(pause, min(Double(asked), FeedStore.longestRetryAfter))
      }
      try await take(answer, in: turn)
    } catch {
      if error is DatabaseError { throw error }
      let reason = "\(error)"
      if turn.failures == 0 { log.warning("A feed is failing", ["feed": feed.name, "reason": reason]) }
      try await database.write { [pause] transaction in
        try transaction.feeds.recordFailure(of: feed, because: reason, pausing: max(pause, feed.interval))
      }
    }
  }

  /// The seconds to wait if this poll fails too. They vary a little, so that installations do not ask in step.
  private func backOff(after failures: Int) -> Double {
    let doubled = feed.interval * Double(1 << min(failures, 10))
    return min(Self.longestPause, doubled) * .random(in: 1...1.2)
  }

  private func take(_ answer: Fetch.Answer, in turn: PollingTurn) async throws {
    switch answer.status {
    case 200: try await takeDocument(of: answer, in: turn)
    case 304: try await database.write { try $0.feeds.recordSuccess(of: feed, trouble: nil) }
    default: throw NetworkError("It answers \(answer.status)")
    }
  }

  private func takeDocument(of answer: Fetch.Answer, in turn: PollingTurn) async throws {
    let principal = Principal.system(id: "feed:\(feed.name)", name: feed.name)
    let intake = Intake(database: database, principal: principal, fetcher: fetcher, rules: feed.rules, feed: feed)
    let report = try await intake.take(answer.body, settledLinks: turn.settledLinks)
    for finding in report.findings where finding.action != .ignore && finding.action != .unplaced {
      log.info(
        "A feed has news", ["feed": feed.name, "identifier": finding.identifier, "action": finding.action.rawValue])
    }

    // While a link is unread, the next poll must get the document again.
    let isComplete = report.trouble == nil && !report.hasMoreLinks
    let validators = isComplete ? CacheValidators(of: answer) : CacheValidators()
    try await database.write { transaction in
      let feeds = transaction.feeds
      try feeds.recordSuccess(of: feed, trouble: report.trouble)
      try feeds.setValidators(validators, of: feed)
      if report.hasMoreLinks, report.trouble == nil { try feeds.makeDue(feed) }
      try feeds.replaceSettledLinks(turn.settledLinks, with: report.settledLinks, of: feed)
      try transaction.news.keep(report.stories, of: feed)
    }
  }
}

extension CacheValidators {
  fileprivate init(of answer: Fetch.Answer) {
    self.init(etag: answer.headers["etag"], lastModified: answer.headers["last-modified"])
  }

  fileprivate var requestHeaders: Headers {
    var headers: Headers = [:]
    if let etag { headers.add("if-none-match", etag) }
    if let lastModified { headers.add("if-modified-since", lastModified) }
    return headers
  }
}
