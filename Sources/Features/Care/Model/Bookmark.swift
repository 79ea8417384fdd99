import TocsinGeo
import TocsinModel

/// A place that a person has named.
struct Bookmark: Sendable, PubliclyIdentified {
  typealias ID = RowID<Bookmark>
  static let publicIDKind = PublicIDKind(11, noun: "bookmark")

  var id = ID.lowest
  var name: String
  var address: String?
  var position: Coordinate
  var isHome = false
}
