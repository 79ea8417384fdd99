import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var receipts: ReceiptStore { ReceiptStore(transaction: self) }
}

/// A device's word that the push of one revision has arrived.
package struct PushReceipt: Sendable {
  fileprivate let alert: Alert.ID
  fileprivate let revision: Revision.ID
  fileprivate let device: Device.ID
}

/// Which pushes have arrived. A receipt is no acknowledgement, and ends no repeat.
package struct ReceiptStore: TransactionScoped {
  package let transaction: AppTransaction

  /// Changes nothing.
  /// - Parameters:
  ///   - number: That of the revision which has arrived. Without it, the newest that may have.
  ///   - revisions: All of the alert's, oldest first.
  /// - Returns: Nil if the device is no recipient.
  package func check(
    from device: Device.ID, for alert: Alert.ID, revision number: Int?, among revisions: [AlertStore.RevisionStart]
  ) throws -> PushReceipt? {
    var newestTargeting: PushReceipt?
    for revision in revisions.reversed() where number == nil || revision.number == number {
      guard let record = try transaction.deliveries.record(of: revision.id, to: device) else { continue }
      let receipt = PushReceipt(alert: alert, revision: revision.id, device: device)
      if record.mayHaveReached { return receipt }
      newestTargeting = newestTargeting ?? receipt
    }
    return newestTargeting
  }

  /// One statement stores all of a revision's. They go in order of id, so that two nodes do not deadlock.
  package func add(_ receipts: [PushReceipt]) throws {
    for (revision, alike) in Dictionary(grouping: receipts, by: \.revision).sorted(by: { $0.key < $1.key }) {
      guard let alert = alike.first?.alert else { continue }
      let added = try sql.run(
        """
        INSERT INTO receipts SELECT \(alert), id, \(revision) FROM devices WHERE id \(in: alike.map(\.device))
        AND EXISTS (SELECT 1 FROM alerts WHERE id = \(alert)) ON CONFLICT DO NOTHING
        """)
      try sql.run("UPDATE revisions SET received = received + \(added) WHERE id = \(revision)")
    }
  }

  /// Those with a device that has reported one of these revisions, among some people or all.
  func people(of alert: Alert.ID, in revisions: ClosedRange<Revision.ID>, among people: [Person.ID]?) throws
    -> [Person.ID]
  {
    let wanted: SQL = people.map { "\(in: $0)" } ?? "IN (SELECT person_id FROM alert_people WHERE alert_id = \(alert))"
    return try sql.values(
      """
      SELECT person_id FROM devices d WHERE person_id \(wanted) AND person_id IS NOT NULL AND EXISTS (
        SELECT 1 FROM receipts WHERE alert_id = \(alert) AND device_id = d.id AND revision_id > d.private_from
        AND revision_id BETWEEN \(revisions.lowerBound) AND \(revisions.upperBound))
      """)
  }

  func revisions(of alert: Alert.ID, reportedBy device: Device.ID) throws -> [Revision.ID] {
    try sql.values("SELECT revision_id FROM receipts WHERE alert_id = \(alert) AND device_id = \(device)")
  }
}
