import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// Someone's report of a danger, as publishers see it.
struct Hazard: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<Hazard>
  static let publicIDKind = PublicIDKind(17, noun: "hazard")

  let id: ID
  /// The name of whoever reported it.
  let name: String
  let text: String
  /// Nil only if the stored position is damaged.
  @Nullable var location: Coordinate?
  let time: Instant
  /// Whether it has a photo.
  let photo: Bool
}
