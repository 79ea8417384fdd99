import TocsinFeatureKit
import TocsinModel
import TocsinStore

/// How a roll call stands. It counts each person once, and each device that is nobody's.
struct Headcount {
  /// The batches of each revision that are held in memory at once.
  private static let batchesAtOnce = 50

  let totals: RollCallTotals
  /// Those of the silent who have an account, in order of id.
  let silentPeople: [Person.ID]

  init(of alert: Alert.ID, in transaction: AppTransaction) throws {
    let statuses = try transaction.checkIns.statuses(to: alert)
    let revisions = try transaction.alerts.revisions(of: alert).map(\.id)
    var askedPeople = try Set(transaction.inbox.addressees(of: alert) + transaction.alertPeople.all(of: alert))
    var silentStrangers = 0
    for range in try transaction.deliveries.ranges(of: revisions, batches: Self.batchesAtOnce) {
      var asked = Set<Device.ID>()
      for revision in revisions {
        asked.formUnion(try transaction.deliveries.all(of: revision, in: range).lazy.map(\.device))
      }
      let unanswered = Array(asked).filter { statuses[.device($0)] == nil }
      guard !unanswered.isEmpty else { continue }
      let owners = try transaction.ownership.owners(of: unanswered)
      askedPeople.formUnion(owners.values)
      silentStrangers += unanswered.count - owners.count
    }
    silentPeople = askedPeople.filter { statuses[.person($0)] == nil }.sorted()
    let help = statuses.values.count { $0 == .help }
    totals = RollCallTotals(safe: statuses.count - help, help: help, silent: silentStrangers + silentPeople.count)
  }
}
