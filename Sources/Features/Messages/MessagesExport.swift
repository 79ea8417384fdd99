import TocsinModel
import TocsinStore

/// This feature's part of a person's export.
struct MessagesExport: Encodable, Sendable {
  let conversations: [Merged]
  let hazards: [Hazard]
  let contacts: [NamedPerson]
  let blocks: [NamedPerson]

  init(of person: Person.ID, in transaction: AppTransaction) throws {
    conversations = try transaction.conversations.list(of: person, before: .highest, limit: .max).map { conversation in
      let messages = try transaction.messages.list(in: conversation.id, for: person, before: .highest, limit: .max)
      return Merged(conversation, ["messages": messages])
    }
    hazards = try transaction.hazards.all(of: person)
    contacts = try transaction.relations.people(.contacts, of: person)
    blocks = try transaction.relations.people(.blocks, of: person)
  }
}
