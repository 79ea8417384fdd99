import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var messages: MessageStore { MessageStore(transaction: self) }
}

struct MessageStore: TransactionScoped {
  let transaction: AppTransaction

  /// - Parameter alert: The personal alert that tells the recipient of the message.
  func add(_ message: NewMessage, from sender: Person.ID, to conversation: Conversation.ID, alert: Alert.ID) throws
    -> Message.ID
  {
    try sql.insert(
      """
      INSERT INTO messages (conversation_id, sender_id, text, lat, lon, at, alert_id, size, type, attachment)
      VALUES (\(conversation), \(sender), \(message.text), \(message.position?.lat), \(message.position?.lon), \(now),
        \(alert), \(message.size), \(message.attachment?.mediaType), \(message.attachment?.bytes))
      """, as: Message.self)
  }

  /// Those that a participant has not deleted, the latest first.
  func list(in conversation: Conversation.ID, for person: Person.ID, before: Message.ID, limit: Int) throws -> [Message]
  {
    let deleted = try transaction.conversations.deletedThrough(conversation, by: person)
    return try sql.all(
      """
      SELECT id, sender_id, text, lat, lon, at, type FROM messages
      WHERE conversation_id = \(conversation) AND id > \(deleted) AND id < \(before) ORDER BY id DESC LIMIT \(limit)
      """
    ) { row in
      try Message(
        id: row["id"], from: row["sender_id"], text: row["text"], location: row.coordinateIfValid(), time: row["at"],
        attachment: row["type"])
    }
  }

  /// Nil unless the person is a participant who has not deleted the message.
  func attachment(of message: Message.ID, for person: Person.ID) throws -> Bytes? {
    try sql.value(
      """
      SELECT attachment FROM messages m JOIN participants p ON p.conversation_id = m.conversation_id
      WHERE m.id = \(message) AND p.person_id = \(person) AND m.id > p.deleted_through AND attachment IS NOT NULL
      """)
  }

  func bytesStored(by sender: Person.ID) throws -> Int {
    try sql.count("SELECT SUM(size) FROM messages WHERE sender_id = \(sender)")
  }

  func alerts(sentBy sender: Person.ID) throws -> [Alert.ID] {
    try alerts(where: "m.sender_id = \(sender)")
  }

  func alerts(in conversation: Conversation.ID, through last: Message.ID) throws -> [Alert.ID] {
    try alerts(where: "m.conversation_id = \(conversation) AND m.id <= \(last)")
  }

  func remove(in conversation: Conversation.ID, through last: Message.ID) throws {
    try sql.run("DELETE FROM messages WHERE conversation_id = \(conversation) AND id <= \(last)")
  }

  private func alerts(where condition: SQL) throws -> [Alert.ID] {
    // The join with `alerts` saves a query for each message whose alert is pruned.
    try sql.values("SELECT a.id FROM messages m JOIN alerts a ON a.id = m.alert_id WHERE \(condition)")
  }
}
