import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore

/// The staff of a care home, who look after all its residents.
struct Team: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<Team>
  static let publicIDKind = PublicIDKind(26, noun: "team")

  let id: ID
  let name: String
}

/// The names are stored, and are those of the API.
enum TeamRole: String, CaseIterable, Encodable, SQLBindable, SQLDecodable {
  case manager, staff, viewer

  var right: CareRight {
    switch self {
    case .manager: .manage
    case .staff: .care
    case .viewer: .view
    }
  }
}

/// One person's place in a team, as the API shows it.
struct TeamMember: Encodable, Sendable {
  let person: Person.ID
  let name: String
  var role: TeamRole
  var onDuty: Bool
}
