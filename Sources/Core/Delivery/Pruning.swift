import TocsinFeatureKit
import TocsinStore
import TocsinSupport

extension Pruner {
  /// Those of the core's own tables.
  package static func core(keeping retention: Retention) -> [Pruner] {
    [
      Pruner("alerts") { transaction in
        if try transaction.alerts.prune(before: transaction.now - retention.alerts) { return true }
        return try transaction.audit.prune(before: transaction.now - retention.audit)
      },
      Pruner("emails and webhooks") { try $0.outgoing.prune() },
      Pruner("faults") { transaction in
        try transaction.faults.prune()
        return false
      },
    ]
  }

  /// Removes slice after slice, each in a transaction of its own. A failure is recorded, and ends this round.
  func run(in database: AppDatabase) async throws {
    var hasMore = true
    while hasMore, !Task.isCancelled {
      hasMore = try await database.write(.bulk) { transaction in
        try transaction.faults.attempt(.upkeep(name)) { try removeSlice(transaction) }.value ?? false
      }
    }
  }
}
