import TocsinModel
import TocsinStore
import TocsinSupport

/// What has happened to the public alerts between two looks at the store.
struct PublicNews: Sendable {
  /// The public alerts as one look has found them.
  struct Look: Sendable {
    let time: Instant
    let editions: [Alert.ID: AlertEdition]
  }

  private static let mostAlerts = 1000
  /// Seconds by which a revision's time can lie before the commit that makes it visible.
  private static let commitDelay = 2.0

  let look: Look
  /// The most urgent first. Empty unless it was asked for.
  private(set) var live: [Alert] = []
  /// Each alert once for each of its new revisions, and once more when it expires or is stopped.
  private(set) var changes: [Alert] = []
  /// Whether an alert that was live is no longer public, which no change can say.
  private(set) var hasHiddenAlert = false

  init(since earlier: Look?, withLive: Bool, in transaction: AppTransaction) throws {
    let editions = try transaction.alerts.unexpiredPublicEditions(limit: Self.mostAlerts)
    look = Look(time: transaction.now, editions: Dictionary(uniqueKeysWithValues: editions.map { ($0.id, $0) }))
    if withLive {
      let alerts = try transaction.alerts.readable(editions.filter(\.isLive).map(\.id))
      live = alerts.sorted { ($0.revision.priority, $0.id) > ($1.revision.priority, $1.id) }
    }
    guard let earlier else { return }
    let changed = editions.reversed().filter { edition in
      let known = earlier.editions[edition.id]
      return known?.revision != edition.revision || known?.isLive != edition.isLive
    }
    for alert in try transaction.alerts.readable(changed.map(\.id)) {
      changes += try Self.skippedRevisions(of: alert, since: earlier, in: transaction) + [alert]
    }
    for (id, known) in earlier.editions where known.isLive && look.editions[id] == nil {
      guard let alert = try transaction.alerts.findReadable(id), alert.isShown(at: look.time) else {
        hasHiddenAlert = true
        continue
      }
      if !alert.isLive(at: look.time) { changes.append(alert) }
    }
  }

  /// The alert as it was with each public revision that has come and gone since the earlier look.
  private static func skippedRevisions(of alert: Alert, since earlier: Look, in transaction: AppTransaction) throws
    -> [Alert]
  {
    let lastKnown = earlier.editions[alert.id]?.revision
    guard alert.revision.number > (lastKnown ?? 0) + 1 else { return [] }
    let entries = try transaction.history(of: alert).entries(from: (lastKnown ?? 0) + 1).dropLast()
    return entries.filter(\.hasGoneOut).map(\.revision).compactMap { revision in
      guard lastKnown != nil || revision.startsAt > earlier.time - commitDelay else { return nil }
      guard alert.publicChoice ?? revision.audience.isOpen else { return nil }
      var former = alert
      former.revision = revision
      former.isCancelled = revision.scope == .reached
      return former
    }
  }
}
