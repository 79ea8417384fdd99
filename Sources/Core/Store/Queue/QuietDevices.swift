import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  var quietDevices: QuietDevices { QuietDevices(transaction: self) }
}

/// Finds the devices whose people are in their quiet hours.
struct QuietDevices: TransactionScoped {
  /// What the deliveries give as the reason why such a push waits.
  static let reason = "QuietHours"

  let transaction: AppTransaction

  /// - Parameter recipients: In order of id.
  func endsOfQuiet(among recipients: [Recipient]) throws -> [Device.ID: Instant] {
    guard try sql.exists("SELECT 1 FROM people WHERE quiet_from IS NOT NULL") else { return [:] }
    let owners = try transaction.ownership.owners(of: recipients.map(\.device))
    var ends: [Person.ID: Instant] = [:]
    for person in try transaction.people.select("id \(in: Set(owners.values)) AND quiet_from IS NOT NULL") {
      ends[person.id] = person.endOfQuiet(after: now)
    }
    return owners.compactMapValues { ends[$0] }
  }
}
