import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Who sent and approved what and when, and whom it reached how fast. It holds nothing about any one recipient.
struct AfterActionReport: Encodable, Sendable {
  enum Ending: String, Encodable, Sendable {
    case allClear = "all_clear"
    case retraction, stopped, expired
    case neverSent = "never_sent"
  }

  let id: Alert.ID
  let title: String
  let drill: Bool
  /// The highest that it has had.
  let priority: Priority
  let createdAt: Instant
  let startedAt: Instant
  @Nullable var endedAt: Instant?
  @Nullable var ending: Ending?
  let madeAt: Instant
  let revisions: [RevisionAnswer]
  let people: PeopleReports.PeopleCounts
  @Nullable var rollCall: RollCallTotals?

  init(of alert: Alert, people: PeopleReport, in transaction: AppTransaction) throws {
    let entries = try transaction.history(of: alert).entries()
    let first = try transaction.history(of: alert).first()
    id = alert.id
    title = first.content.main.heading
    drill = first.content.isDrill
    priority = entries.map(\.revision.priority).max() ?? first.priority
    createdAt = alert.createdAt
    startedAt = alert.startsAt
    madeAt = transaction.now
    revisions = try RevisionAnswer.all(entries, of: alert, in: transaction)
    self.people = PeopleReports.PeopleCounts(people)
    rollCall = try transaction.notify(RollCallWanted(alert: alert.id)).compactMap { $0 }.first
    guard alert.isCancelled || alert.revision.expiresAt <= transaction.now else { return }
    endedAt = alert.isCancelled ? alert.changedAt : alert.revision.expiresAt
    ending = entries.contains(where: \.hasGoneOut) ? Self.ending(of: alert) : .neverSent
  }

  private static func ending(of alert: Alert) -> Ending {
    guard alert.isCancelled else { return .expired }
    if alert.isWithdrawn { return .stopped }
    return alert.revision.content.kind == Content.retractionKind ? .retraction : .allClear
  }
}
