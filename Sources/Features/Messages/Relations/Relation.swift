import TocsinDatabase

/// One person's choice about another. The names are stored, and are those of the routes.
enum Relation: String, CaseIterable, Sendable, SQLBindable {
  /// The other is told of the person's check-ins.
  case contacts
  /// The person hears nothing from the other.
  case blocks

  /// How many of them one person may have.
  var limit: Int {
    switch self {
    case .contacts: 20
    case .blocks: 1000
    }
  }
}
