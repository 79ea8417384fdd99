import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

/// One respondent's newest answer to an alert that asks whether they are safe.
struct CheckIn: Sendable, PubliclyIdentified {
  typealias ID = RowID<CheckIn>
  static let publicIDKind = PublicIDKind(13, noun: "checkIn")

  /// The names are stored.
  enum Status: String, CaseIterable, Sendable, Encodable, SQLCodable {
    case safe, help
  }

  let id: ID
  let status: Status
  let name: String?
  /// Whether the name is that of the sender's account.
  let isNameVouched: Bool
  let time: Instant
  let position: Coordinate?
  let hasPhoto: Bool
  let respondent: Respondent
  /// The name of whoever has said for them that they are safe.
  let markedBy: String?
}
