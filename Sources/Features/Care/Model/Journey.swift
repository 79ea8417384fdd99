import TocsinModel

/// A regular trip to a safe zone, such as the day centre's bus.
struct Journey: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<Journey>
  static let publicIDKind = PublicIDKind(23, noun: "journey")

  var id = ID.lowest
  let name: String
  /// Where it leads.
  let zone: SafeZone.ID
  /// From the earliest departure to the latest arrival.
  let hours: Hours
}
