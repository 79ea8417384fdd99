import TocsinGeo
import TocsinModel
import TocsinSupport

struct SafeZone: Sendable, PubliclyIdentified {
  typealias ID = RowID<SafeZone>
  static let publicIDKind = PublicIDKind(10, noun: "zone")

  var id = ID.lowest
  var name: String
  var area: Area
  /// Nil for a zone that always counts.
  var hours: Hours?
}

extension [SafeZone] {
  /// Bytes of the names of zones in one alert.
  private static let namesLimit = 200

  var names: String { map(\.name).joined(separator: ", ").cut(to: Self.namesLimit) }
}
