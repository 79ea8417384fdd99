import TocsinFeatureKit
import TocsinModel
import TocsinStore

/// This feature's part of a person's export.
enum MessagesExport {
  private static let conversationsInSlice = 100
  private static let messagesInSlice = 200

  static func members(of person: Person.ID, in transaction: AppTransaction) throws -> [String: StreamedJSON] {
    [
      "conversations": try conversations(of: person, in: transaction),
      "hazards": .list(try transaction.hazards.all(of: person)),
      "contacts": .list(try transaction.relations.people(.contacts, of: person)),
      "blocks": .list(try transaction.relations.people(.blocks, of: person)),
    ]
  }

  /// The ids are read first, since a new message would move its conversation past a cursor.
  private static func conversations(of person: Person.ID, in transaction: AppTransaction) throws -> StreamedJSON {
    let ids = try transaction.conversations.listedIDs(of: person)
    return .list(of: ids, sliceSize: conversationsInSlice) { slice, transaction in
      try transaction.conversations.list(of: person, among: slice).map { conversation in
        StreamedJSON.object(["messages": messages(in: conversation.id, for: person)], beside: Merged(conversation))
      }
    }
  }

  private static func messages(in conversation: Conversation.ID, for person: Person.ID) -> StreamedJSON {
    .list(from: Message.ID.highest) { before, transaction in
      let found = try transaction.messages.list(in: conversation, for: person, before: before, limit: messagesInSlice)
      return Slice(items: found.map { StreamedJSON($0) }, next: found.count == messagesInSlice ? found.last?.id : nil)
    }
  }
}
