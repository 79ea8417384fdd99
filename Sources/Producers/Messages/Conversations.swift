import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Books {
  /// Bytes of one person's messages that are kept.
  private static let quota: Int64 = 256 << 20

  func startConversation(between people: [Int64], subject: String?) throws -> Int64 {
    let id = try db.insert("INSERT INTO conversations (subject) VALUES (\(subject))")
    for person in Set(people) { try db.run("INSERT INTO participants VALUES (\(person), \(id), 0, 0)") }
    return id
  }

  /// The last message that a participant has deleted. To anyone else the conversation does not exist.
  @discardableResult func horizon(of conversation: Int64, for person: Int64) throws -> Int64 {
    let found = try db.number(
      "SELECT deleted_through FROM participants WHERE person_id = \(person) AND conversation_id = \(conversation)")
    guard let found else { throw Problem.notFound("conversation") }
    return found
  }

  func send(_ message: Message, from sender: Person, in conversation: Int64) throws -> Int64 {
    try horizon(of: conversation, for: sender.id)
    // It keeps the messages of two nodes in the order of their ids, which the read marker counts on.
    try db.run("SELECT 1 FROM conversations WHERE id = \(conversation) {for update}")
    guard
      let other = try db.number(
        "SELECT person_id FROM participants WHERE conversation_id = \(conversation) AND person_id <> \(sender.id)"),
      try !hasBlocked(other, sender.id)
    else { throw Problem.invalid("`to` is nobody who can be reached here.", code: "unknown_person") }
    let size = Int64(message.text.utf8.count + (message.attachment?.bytes.count ?? 0))
    guard try (db.number("SELECT SUM(size) FROM messages WHERE sender_id = \(sender.id)") ?? 0) + size <= Self.quota
    else {
      throw Problem.conflict(
        "Your messages take up 256 MiB. A conversation that both sides delete makes room.", code: "quota")
    }
    var content = Content(Text(title: sender.name, body: message.text.nonEmpty?.cut(to: 200) ?? "📎"), kind: "message")
    content.data = ["conversation": ids.text(.conversation, conversation)]
    content.apple.threadID = ids.text(.conversation, conversation)
    let id = try db.insert(
      """
      INSERT INTO messages (conversation_id, sender_id, text, lat, lon, at, alert_id, size, type, attachment)
      VALUES (\(conversation), \(sender.id), \(message.text), \(message.position?.lat), \(message.position?.lon), \(now),
        \(tell([other], .normal, content).id), \(size), \(message.attachment?.type), \(message.attachment?.bytes))
      """)
    try db.run("UPDATE conversations SET last_message = \(id) WHERE id = \(conversation)")
    return id
  }

  /// The latest first.
  func conversations(of person: Int64, before: Int64, limit: Int) throws -> [(id: Int64, position: Int64, view: JSON)] {
    try db.all(
      """
      SELECT c.id, c.last_message, c.subject, o.id, o.name, (SELECT COUNT(*) FROM messages WHERE conversation_id = c.id
        AND id > {greatest}(me.read_through, me.deleted_through) AND sender_id <> me.person_id)
      FROM participants me JOIN conversations c ON c.id = me.conversation_id
      LEFT JOIN participants p ON p.conversation_id = c.id AND p.person_id <> me.person_id LEFT JOIN people o ON o.id = p.person_id
      WHERE me.person_id = \(person) AND c.last_message > me.deleted_through AND c.last_message < \(before)
      ORDER BY c.last_message DESC LIMIT \(limit)
      """
    ) { row in
      let other: JSON? = row.isNull(3) ? nil : ["id": ids.text(.person, row.int64(3)), "name": row.text(4)]
      let view: JSON = [
        "id": ids.text(.conversation, row.int64(0)), "subject": row.optional(2, row.text), "with": other,
        "unread": row.int(5),
      ]
      return (row.int64(0), row.int64(1), view)
    }
  }

  /// The latest first.
  func messages(in conversation: Int64, for person: Int64, before: Int64, limit: Int) throws -> [(
    id: Int64, view: JSON
  )] {
    try db.all(
      """
      SELECT id, sender_id, text, lat, lon, at, type FROM messages WHERE conversation_id = \(conversation)
      AND id > \(horizon(of: conversation, for: person)) AND id < \(before) ORDER BY id DESC LIMIT \(limit)
      """
    ) { row in
      let place: JSON? = row.isNull(3) ? nil : ["lat": row.double(3), "lon": row.double(4)]
      let view: JSON = [
        "id": ids.text(.message, row.int64(0)), "from": ids.text(.person, row.int64(1)), "text": row.text(2),
        "location": place,
        "time": row.instant(5), "attachment": row.optional(6, row.text),
      ]
      return (row.int64(0), view)
    }
  }

  func markRead(_ conversation: Int64, through message: Int64, by person: Int64) throws {
    try horizon(of: conversation, for: person)
    try db.run(
      """
      UPDATE participants SET read_through = {greatest}(read_through, \(message))
      WHERE person_id = \(person) AND conversation_id = \(conversation)
      """)
  }

  func attachment(of message: Int64, for person: Int64) throws -> Bytes? {
    try db.first(
      """
      SELECT attachment FROM messages m JOIN participants p ON p.conversation_id = m.conversation_id
      WHERE m.id = \(message) AND p.person_id = \(person) AND m.id > p.deleted_through AND attachment IS NOT NULL
      """
    ) { $0.bytes(0) }
  }

  /// Hides what it has so far from one participant. What both have deleted is removed.
  func delete(_ conversation: Int64, for person: Int64) throws {
    try horizon(of: conversation, for: person)
    let last = try db.number("SELECT last_message FROM conversations WHERE id = \(conversation) {for update}")
    try db.run(
      "UPDATE participants SET deleted_through = \(last) WHERE person_id = \(person) AND conversation_id = \(conversation)"
    )
    let both = try db.number("SELECT MIN(deleted_through) FROM participants WHERE conversation_id = \(conversation)")
    let gone: SQL = "conversation_id = \(conversation) AND m.id <= \(both)"
    for push in try db.numbers("SELECT a.id FROM messages m JOIN alerts a ON a.id = m.alert_id WHERE \(gone)") {
      try erase(push)
    }
    try db.run("DELETE FROM messages AS m WHERE \(gone)")
    if both == last { try db.run("DELETE FROM conversations WHERE id = \(conversation)") }
  }
}
