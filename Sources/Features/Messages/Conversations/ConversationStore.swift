import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var conversations: ConversationStore { ConversationStore(transaction: self) }
}

/// Conversations and their participants. To anyone else a conversation does not exist.
struct ConversationStore: TransactionScoped {
  let transaction: AppTransaction

  func start(between people: Set<Person.ID>, subject: String?) throws -> Conversation.ID {
    let id = try sql.insert("INSERT INTO conversations (subject) VALUES (\(subject))", as: Conversation.self)
    for person in people {
      try sql.run("INSERT INTO participants VALUES (\(person), \(id), 0, 0)")
    }
    return id
  }

  /// The latest first.
  func list(of person: Person.ID, before: Message.ID, limit: Int) throws -> [Conversation] {
    try select(of: person, where: "c.last_message < \(before)", limit: limit)
  }

  /// The latest first.
  func list(of person: Person.ID, among ids: [Conversation.ID]) throws -> [Conversation] {
    try select(of: person, where: "me.conversation_id \(in: ids)", limit: ids.count)
  }

  /// The ids of all that `list` gives, in its order.
  func listedIDs(of person: Person.ID) throws -> [Conversation.ID] {
    try sql.values(
      """
      SELECT c.id FROM participants me JOIN conversations c ON c.id = me.conversation_id
      WHERE me.person_id = \(person) AND c.last_message > me.deleted_through ORDER BY c.last_message DESC
      """)
  }

  private func select(of person: Person.ID, where condition: SQL, limit: Int) throws -> [Conversation] {
    // The join with `people` saves a query for each conversation.
    try sql.all(
      """
      SELECT c.id, c.last_message, c.subject, o.id AS other_id, o.name AS other_name,
        (SELECT COUNT(*) FROM messages WHERE conversation_id = c.id
          AND id > {greatest}(me.read_through, me.deleted_through) AND sender_id <> me.person_id) AS unread
      FROM participants me JOIN conversations c ON c.id = me.conversation_id
      LEFT JOIN participants p ON p.conversation_id = c.id AND p.person_id <> me.person_id
      LEFT JOIN people o ON o.id = p.person_id
      WHERE me.person_id = \(person) AND c.last_message > me.deleted_through AND \(condition)
      ORDER BY c.last_message DESC LIMIT \(limit)
      """
    ) { row in
      let otherID: Person.ID? = try row["other_id"]
      let other = try otherID.map { try NamedPerson(id: $0, name: row["other_name"]) }
      return try Conversation(
        id: row["id"], subject: row["subject"], other: other, unread: row["unread"], lastMessage: row["last_message"])
    }
  }

  /// Those that the person has deleted too.
  func allIDs(of person: Person.ID) throws -> [Conversation.ID] {
    try sql.values("SELECT conversation_id FROM participants WHERE person_id = \(person)")
  }

  /// The last message that a participant has deleted.
  func deletedThrough(_ id: Conversation.ID, by person: Person.ID) throws -> Message.ID {
    let found: Message.ID? = try sql.value(
      "SELECT deleted_through FROM participants WHERE person_id = \(person) AND conversation_id = \(id)")
    guard let found else { throw Problem.notFound("conversation") }
    return found
  }

  func checkParticipant(_ person: Person.ID, in id: Conversation.ID) throws {
    _ = try deletedThrough(id, by: person)
  }

  func otherParticipant(than person: Person.ID, in id: Conversation.ID) throws -> Person.ID? {
    try sql.value("SELECT person_id FROM participants WHERE conversation_id = \(id) AND person_id <> \(person)")
  }

  /// No other node adds a message until this transaction ends.
  /// - Returns: The conversation's last message.
  @discardableResult func lock(_ id: Conversation.ID) throws -> Message.ID {
    try sql.value("SELECT last_message FROM conversations WHERE id = \(id) {for update}") ?? .lowest
  }

  func setLastMessage(_ message: Message.ID, of id: Conversation.ID) throws {
    try sql.run("UPDATE conversations SET last_message = \(message) WHERE id = \(id)")
  }

  /// The marker never moves back.
  func markRead(_ id: Conversation.ID, through message: Message.ID, by person: Person.ID) throws {
    try checkParticipant(person, in: id)
    try sql.run(
      """
      UPDATE participants SET read_through = {greatest}(read_through, \(message))
      WHERE person_id = \(person) AND conversation_id = \(id)
      """)
  }

  /// - Returns: The last message that all participants have deleted.
  func markDeleted(_ id: Conversation.ID, through message: Message.ID, by person: Person.ID) throws -> Message.ID {
    try sql.run(
      "UPDATE participants SET deleted_through = \(message) WHERE person_id = \(person) AND conversation_id = \(id)")
    return try sql.value("SELECT MIN(deleted_through) FROM participants WHERE conversation_id = \(id)") ?? .lowest
  }

  func remove(_ id: Conversation.ID) throws {
    try sql.run("DELETE FROM conversations WHERE id = \(id)")
  }

  func hasAny(with person: Person.ID) throws -> Bool {
    try sql.exists("SELECT 1 FROM participants WHERE person_id = \(person)")
  }
}
