import TocsinDatabase
import TocsinModel
import TocsinSupport
import TocsinTelephony

extension AppTransaction {
  package var addressBook: AddressBook { AddressBook(transaction: self) }
}

/// Who can be sent what, and which numbers want no texts.
package struct AddressBook: TransactionScoped {
  package let transaction: AppTransaction

  /// A condition on `people p` that holds for those who can be reached by a way that is set up.
  func hasAddress(for way: ContactWay) -> SQL {
    guard installation.offers(way) else { return "1 = 0" }
    let number: SQL = "COALESCE(p.verified_number, p.roster_number)"
    switch way {
    case .email: return "(p.is_verified = 1 AND p.email IS NOT NULL OR p.roster_email IS NOT NULL)"
    case .voice: return "\(number) IS NOT NULL"
    case .sms: return "(\(number) IS NOT NULL AND NOT EXISTS (SELECT 1 FROM text_opt_outs WHERE number = \(number)))"
    }
  }

  /// A condition on `people p` that holds for those who have a device that a push can go to.
  var hasDevice: SQL {
    """
    EXISTS (SELECT 1 FROM devices WHERE person_id = p.id AND person_id IS NOT NULL AND state = \(Device.State.active)
      AND channel_id \(in: installation.pushChannels()))
    """
  }

  /// Why nothing can be sent to a person by one way. Nil if it can.
  package func obstacle(to person: Person, by way: ContactWay) throws -> String? {
    guard installation.offers(way) else { return "The server is not set up for \(way)." }
    guard person.address(for: way) != nil else {
      return way == .email ? "The person has no verified address." : "The person has no verified number."
    }
    guard way == .sms, let number = person.number, try hasStoppedTexts(number) else { return nil }
    return "The number has replied STOP."
  }

  package func hasStoppedTexts(_ number: PhoneNumber) throws -> Bool {
    try sql.exists("SELECT 1 FROM text_opt_outs WHERE number = \(number)")
  }

  /// The wish belongs to the number, so that it outlasts every change of a roster and of a person.
  package func setTextsStopped(_ isStopped: Bool, for number: PhoneNumber) throws {
    if isStopped {
      try sql.run("INSERT INTO text_opt_outs VALUES (\(number), \(now)) ON CONFLICT DO NOTHING")
    } else {
      try sql.run("DELETE FROM text_opt_outs WHERE number = \(number)")
    }
  }
}
