import TocsinModel
import TocsinStore
import TocsinSupport

/// Works out who has been told of an alert. For a large one that takes a while, and many consoles ask every second, so
/// a result that was slow to make is given out again for some times as long as it took.
final class PeopleReports: Sendable {
  struct Summary: Sendable {
    let people: PeopleReport
    /// Further members of an alert's answer.
    let counts: ReachCounts
  }

  struct ReachCounts: Encodable, Sendable {
    let channels: [String: Counts]
    let people: PeopleCounts
  }

  struct PeopleCounts: Encodable, Sendable {
    let targeted: Int
    let reached: Int
    let pending: Int
    let unreachable: Int
    let unconfirmed: Int
    let received: Int
    let acknowledged: Int
    let listing: Bool
    let stepsToCome: Bool

    init(_ report: PeopleReport) {
      let statuses = report.targeted.map(report.status)
      targeted = statuses.count
      reached = statuses.count { $0 == .reached }
      pending = statuses.count { $0 == .pending }
      unreachable = statuses.count { $0 == .unreachable }
      unconfirmed = report.targeted.count(where: report.isUnconfirmed)
      received = report.targeted.count(where: report.received.contains)
      acknowledged = report.targeted.count(where: report.acknowledged.contains)
      listing = report.isListing
      stepsToCome = report.hasStepsToCome
    }
  }

  private struct Kept: Sendable {
    let summary: Summary
    let isCancelled: Bool
    /// An uptime.
    let goodUntil: Double
  }

  /// A report about fewer people is always made afresh.
  private static let fewestPeopleKept = 2000
  private static let keepingFactor = 8.0
  private static let mostPeopleKept = 500_000

  private let kept = BoundedCache<Revision.ID, Kept>(costLimit: PeopleReports.mostPeopleKept)

  func summary(of alert: Alert, in transaction: AppTransaction) throws -> Summary {
    let start = SystemClock().uptime
    if let known = kept[alert.revision.id], start < known.goodUntil, known.isCancelled == alert.isCancelled {
      return known.summary
    }
    let report = try PeopleReport(of: alert, in: transaction)
    let channels = try transaction.alertMessages.counts(of: alert).map { ($0.key.rawValue, $0.value) }
    let counts = ReachCounts(channels: Dictionary(uniqueKeysWithValues: channels), people: PeopleCounts(report))
    let summary = Summary(people: report, counts: counts)
    if report.targeted.count >= Self.fewestPeopleKept {
      let end = SystemClock().uptime
      let entry = Kept(
        summary: summary, isCancelled: alert.isCancelled, goodUntil: end + Self.keepingFactor * (end - start))
      kept.insert(entry, for: alert.revision.id, cost: report.targeted.count)
    }
    return summary
  }
}
