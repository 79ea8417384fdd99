import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Files each report a while after its alert has expired. The work is a read, which holds up no alert.
struct ReportFiling: Sendable {
  /// Seconds for which late answers and receipts still count.
  private static let settlingTime = 86400.0
  private static let restingSeconds = 5.0

  let server: ServerContext

  /// It runs until it is cancelled.
  func run() async {
    while !Task.isCancelled {
      // A store that is down has a warning of its own, and the reports wait for it.
      let filed = try? await fileDue()
      if filed ?? 0 == 0 { try? await server.clock.sleep(for: Self.restingSeconds) }
    }
  }

  /// - Returns: How many were due.
  private func fileDue() async throws -> Int {
    let wait = min(Self.settlingTime, server.settings.retention.alerts)
    let due = try await server.database.read(.bulk) { try $0.reports.due(expiredBefore: $0.now - wait) }
    for id in due where !Task.isCancelled {
      do {
        let report = try await server.database.read(.bulk) { transaction in
          let alert = try transaction.alerts.get(id)
          return try AfterActionReport(of: alert, people: PeopleReport(of: alert, in: transaction), in: transaction)
        }
        try await server.database.write(.bulk) { try $0.reports.file(report) }
      } catch DatabaseError.damaged(let reason) {
        try await giveUp(on: id, because: reason)
      } catch let refusal as Problem {
        try await giveUp(on: id, because: "\(refusal)")
      }
    }
    return due.count
  }

  private func giveUp(on id: Alert.ID, because reason: String) async throws {
    let alert = server.database.installation.ids.text(id)
    server.log.error("An alert is too damaged for a report", ["alert": alert, "reason": reason])
    try await server.database.write(.bulk) { try $0.reports.giveUp(on: id) }
  }
}
