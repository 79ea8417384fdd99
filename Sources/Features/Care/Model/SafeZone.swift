import TocsinFormats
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
  /// Those that count at that time on the person's clock.
  func active(at time: Instant, in timeZone: NamedTimeZone) -> [SafeZone] {
    filter { $0.hours?.include(time, in: timeZone) ?? true }
  }
}
