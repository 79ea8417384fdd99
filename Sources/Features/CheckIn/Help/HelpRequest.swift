import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

/// Someone's request to the response team. A sender has one until it is closed.
struct HelpRequest: Sendable, PubliclyIdentified {
  typealias ID = RowID<HelpRequest>
  static let publicIDKind = PublicIDKind(14, noun: "help")
  /// The kind of place whose nearest the sender and the responders are told.
  static let nearestPlace = "defibrillator"

  /// The names are stored.
  enum State: String, CaseIterable, Sendable, Encodable, SQLCodable {
    case open, taken, closed
  }

  /// The responder who has taken a request.
  struct Taker: Sendable {
    let name: String
    /// Nil for a request that was taken in release 0.1.
    let principalID: String?

    /// Two responders can have one name, so the name counts only where there is no id.
    func isSame(as principal: Principal) -> Bool {
      guard let principalID else { return name == principal.name }
      return principalID == principal.id
    }

    /// Nil if the taker is a key.
    func person(ids: PublicIDs) -> Person.ID? {
      guard let publicID = principalID?.cut(at: ":")?.after else { return nil }
      return ids.parse(publicID, as: Person.self)
    }
  }

  struct Note: Codable, Sendable {
    let by: String
    /// RFC 3339, in the store too.
    let time: String
    let text: String
  }

  let id: ID
  let sender: Respondent
  let state: State
  let name: String?
  /// Whether the name is that of the sender's account.
  let isNameVouched: Bool
  let text: String?
  let position: Coordinate?
  let createdAt: Instant
  let taker: Taker?
  let notes: [Note]
  /// The alert whose question was answered with it.
  let alert: Alert.ID?
  let hasPhoto: Bool
}

/// What became of asking for help.
struct HelpReceipt: Sendable {
  let id: HelpRequest.ID
  let isNew: Bool
  /// How many people can be reached and are being called. A responder who has taken the request counts as one.
  let called: Int
  /// The name of that responder.
  let taker: String?
}
