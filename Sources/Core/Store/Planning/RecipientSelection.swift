import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Decides whom one revision targets, from its audience, its scope and what became of the revisions before it.
struct RecipientSelection: TransactionScoped {
  struct Result {
    var page: AudiencePage
    /// Those of the page for whom the revision is a mere repeat.
    var repeated = Set<Device.ID>()
  }

  /// What the earlier revisions came to, for one range of devices.
  private struct PastOutcomes {
    /// Those whom any revision may have reached.
    var reached = Set<Device.ID>()
    // The rest count only from the last revision that told everyone something new.
    var listed = Set<Device.ID>()
    var pending = Set<Device.ID>()
    var accepted = Set<Device.ID>()
    var failed = Set<Device.ID>()

    /// Those to whom the latest news has yet to get through.
    var owedNews: Set<Device.ID> { listed.subtracting(accepted).subtracting(failed) }
  }

  /// Batches of each earlier revision that one page reads at most.
  private static let earlierBatchesInPage = 4

  let transaction: AppTransaction
  let revision: Revision
  let earlier: [Revision.ID]

  func next(after: Device.ID) throws -> Result {
    let audiences = transaction.audiences
    var page = revision.scope == .reached ? AudiencePage() : try audiences.page(of: revision.audience, after: after)
    let escalated = try revision.escalation.map { try audiences.page(of: $0, after: after) }
    if let escalated { page.unite(with: escalated) }
    guard !earlier.isEmpty else { return Result(page: page) }

    for id in earlier {
      page.cut(at: try transaction.deliveries.horizon(of: id, after: after, batches: Self.earlierBatchesInPage))
    }
    let range = after.next...page.through
    let past = try pastOutcomes(in: range)
    if revision.scope == .newcomers {
      page.recipients.removeAll { past.accepted.contains($0.device) }
      return Result(page: page)
    }

    let reachedOnly = try stillEntitled(past.reached.subtracting(page.devices))
    page.unite(with: try audiences.reachable(reachedOnly, on: installation.pushChannels()))
    guard revision.scope.isRepeat else { return Result(page: page) }

    // A repeat takes the place of older retries, so it must also carry the news to those who answered an older text.
    let excused = try answered(among: page, in: range).subtracting(past.owedNews)
    page.recipients.removeAll { excused.contains($0.device) }

    var repeated = past.listed
    if let escalated, try startsEscalation() {
      repeated.subtract(escalated.devices.filter { !past.pending.contains($0) })
    }
    return Result(page: page, repeated: repeated)
  }

  private func pastOutcomes(in range: ClosedRange<Device.ID>) throws -> PastOutcomes {
    let lastNews = try transaction.alerts.lastNews(of: revision.alert)
    var past = PastOutcomes()
    for id in earlier {
      for record in try transaction.deliveries.all(of: id, in: range) {
        if record.mayHaveReached { past.reached.insert(record.device) }
        guard id >= lastNews else { continue }
        past.listed.insert(record.device)
        switch record.outcome {
        case .pending: past.pending.insert(record.device)
        case .accepted: past.accepted.insert(record.device)
        case .failed: past.failed.insert(record.device)
        case .expired, .cancelled: break
        }
      }
    }
    return past
  }

  /// For an alert to people, it leaves out a phone that has changed hands, and someone who may no longer see the alert.
  private func stillEntitled(_ devices: Set<Device.ID>) throws -> [Device.ID] {
    guard revision.audience.people != nil, let first = earlier.min() else { return Array(devices) }
    let isEntitled = transaction.ownership.isStillEntitled(to: revision.alert, since: first)
    return try sql.values("SELECT id FROM devices WHERE id \(in: devices) AND \(isEntitled)")
  }

  /// The devices that have given the answer which a repeat or a reminder asks for.
  private func answered(among page: AudiencePage, in range: ClosedRange<Device.ID>) throws -> Set<Device.ID> {
    if revision.scope == .unacknowledged {
      return Set(try transaction.acknowledgements.devices(of: revision.alert, in: range))
    }
    return Set(try transaction.notify(AnsweredDevicesWanted(alert: revision.alert, devices: page.devices)).joined())
  }

  private func startsEscalation() throws -> Bool {
    try !sql.exists(
      """
      SELECT 1 FROM revisions WHERE alert_id = \(revision.alert) AND number = \(revision.number - 1)
      AND escalation IS NOT NULL
      """)
  }
}
