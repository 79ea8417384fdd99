import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var messaging: Messaging { Messaging(transaction: self) }
}

/// Sends and deletes messages, together with the alerts that tell of them.
struct Messaging: TransactionScoped {
  /// Bytes of one person's messages that are kept.
  private static let quota = 256 << 20
  /// Bytes of a message that its push shows.
  private static let previewLimit = 200

  let transaction: AppTransaction

  private var conversations: ConversationStore { transaction.conversations }
  private var messages: MessageStore { transaction.messages }

  @discardableResult func send(_ message: NewMessage, from sender: Person, in conversation: Conversation.ID) throws
    -> Message.ID
  {
    try conversations.checkParticipant(sender.id, in: conversation)
    // The lock keeps the messages of two nodes in the order of their ids, which the read marker counts on.
    try conversations.lock(conversation)
    guard let recipient = try conversations.otherParticipant(than: sender.id, in: conversation),
      try !transaction.relations.isBlocked(sender.id, by: recipient)
    else { throw Problem.invalid("`to` is nobody who can be reached here.", code: "unknown_person") }
    guard try messages.bytesStored(by: sender.id) <= Self.quota - message.size else {
      throw Problem.conflict(
        "Your messages take up 256 MiB. A conversation that both sides delete makes room.", code: "quota")
    }

    let preview = message.text.nonEmpty?.cut(to: Self.previewLimit) ?? "📎"
    var content = Content(Text(title: sender.name, body: preview), kind: Content.messageKind)
    content.data = ["conversation": ids.text(conversation)]
    content.apple.threadID = ids.text(conversation)
    let alert = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: [recipient]), priority: .normal)
    let id = try messages.add(message, from: sender.id, to: conversation, alert: alert.id)
    try conversations.setLastMessage(id, of: conversation)
    return id
  }

  /// Hides what a conversation has so far from one participant. What both have deleted is removed.
  func delete(_ conversation: Conversation.ID, for person: Person.ID) throws {
    try conversations.checkParticipant(person, in: conversation)
    let last = try conversations.lock(conversation)
    let deletedByAll = try conversations.markDeleted(conversation, through: last, by: person)
    for alert in try messages.alerts(in: conversation, through: deletedByAll) {
      try transaction.publishing.erasePersonalAlert(alert)
    }
    try messages.remove(in: conversation, through: deletedByAll)
    if deletedByAll == last { try conversations.remove(conversation) }
  }

  /// For a person who is about to be deleted. Their own messages go with them, by the foreign key.
  func eraseAll(of person: Person.ID) throws {
    for alert in try messages.alerts(sentBy: person) {
      try transaction.publishing.erasePersonalAlert(alert)
    }
    for conversation in try conversations.allIDs(of: person) {
      try delete(conversation, for: person)
    }
  }
}
