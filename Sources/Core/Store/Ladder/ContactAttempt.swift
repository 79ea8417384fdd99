import TocsinModel
import TocsinSupport

/// One push, email, text or call to a person, as the list of recipients shows it.
package struct ContactAttempt: Encodable, Sendable {
  /// The newest revisions whose pushes are looked up.
  private static let revisionLimit = 20

  let by: String
  let revision: Int
  let outcome: String
  let received: Bool
  @Nullable var reason: String?

  /// In order of revision, and within each the pushes first.
  /// - Parameter revisions: All of the alert's, oldest first.
  package static func all(
    to person: Person.ID, about alert: Alert.ID, revisions: [AlertStore.RevisionStart], in transaction: AppTransaction
  ) throws -> [ContactAttempt] {
    var attempts: [ContactAttempt] = []
    for device in try transaction.devices.all(of: person) {
      let reported = try transaction.receipts.revisions(of: alert, reportedBy: device.id)
      for revision in revisions.suffix(revisionLimit) where revision.id > device.privateFrom {
        guard let record = try transaction.deliveries.record(of: revision.id, to: device.id) else { continue }
        attempts.append(
          ContactAttempt(
            by: "push", revision: revision.number, outcome: record.outcome.name,
            received: reported.contains(revision.id), reason: record.reason))
      }
    }
    for message in try transaction.alertMessages.all(of: alert, to: person) {
      guard let revision = revisions.first(where: { $0.id == message.revision }) else { continue }
      attempts.append(
        ContactAttempt(
          by: message.way.rawValue, revision: revision.number, outcome: message.outcome.name,
          received: message.isReceived, reason: message.reason))
    }
    return attempts.sorted { $0.revision < $1.revision }
  }
}
