import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// A stored message, as the API shows it.
struct Message: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<Message>
  static let publicIDKind = PublicIDKind(16, noun: "message")

  let id: ID
  let from: Person.ID
  let text: String
  @Nullable var location: Coordinate?
  let time: Instant
  /// The media type of the attachment.
  @Nullable var attachment: String?
}
