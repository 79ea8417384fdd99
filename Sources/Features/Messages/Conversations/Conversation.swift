import TocsinModel
import TocsinStore

/// A conversation as one of its participants sees it.
struct Conversation: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<Conversation>
  static let publicIDKind = PublicIDKind(15, noun: "conversation")

  private enum CodingKeys: String, CodingKey {
    case id, subject, unread
    case other = "with"
  }

  let id: ID
  @Nullable var subject: String?
  /// Nil once the other participant's account is deleted.
  @Nullable var other: NamedPerson?
  let unread: Int
  /// It orders the list of conversations, and is not in the answer.
  let lastMessage: Message.ID
}
