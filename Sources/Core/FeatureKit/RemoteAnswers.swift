import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  package var remoteAnswers: RemoteAnswers { RemoteAnswers(transaction: self) }
}

/// What it means when the reader of an email, a text or a call answers it.
package struct RemoteAnswers: TransactionScoped {
  package let transaction: AppTransaction

  /// - Returns: False if the alert is no longer for that person.
  @discardableResult package func acknowledge(_ message: AlertMessage) throws -> Bool {
    let alert = try transaction.alerts.get(message.alert)
    guard try transaction.inbox.isRecipient(.person(message.person), of: alert) else { return false }
    try transaction.acknowledgements.acknowledge(alert.id, by: .person(message.person))
    try transaction.messageReports.noteArrival(of: message.id)
    return true
  }

  /// Checks in, if the message's alert asks for that. Otherwise a call for help still goes to the responders.
  /// - Parameter message: What is answered, if anything.
  /// - Returns: What someone who calls for help is to be told.
  @discardableResult package func answer(
    isSafe: Bool, by person: Person, to message: AlertMessage?, saying text: String? = nil
  ) throws -> String? {
    var asking: Alert.ID?
    if let message, try acknowledge(message), try transaction.alerts.get(message.alert).revision.content.asksCheckIn {
      asking = message.alert
    }
    guard asking != nil || !isSafe else { return nil }
    let replies = try transaction.notify(SafetyAnswered(person: person, alert: asking, isSafe: isSafe, text: text))
    return replies.compactMap { $0 }.first
  }
}
