import TocsinGeo
import TocsinModel

struct SafeZone: Sendable, PubliclyIdentified {
  typealias ID = RowID<SafeZone>
  static let publicIDKind = PublicIDKind(10, noun: "zone")

  var id = ID.lowest
  var name: String
  var area: Area
  /// Nil for a zone that always counts.
  var hours: Hours?
}
