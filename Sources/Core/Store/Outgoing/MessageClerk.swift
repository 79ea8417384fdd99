import TocsinModel
import TocsinSupport

/// Whether a message that is due may leave.
enum Clearance {
  case granted
  /// Its reader has answered while it waited.
  case needless
  /// Its alert has been cancelled, or says something else by now.
  case outdated
  case impossible(String)
}

/// Takes a last look at each message before it leaves. A message of the ladder gets its address and its words only
/// now, so that an hour in the queue makes neither of them stale.
struct MessageClerk: TransactionScoped {
  private struct Standing {
    let alert: Alert
    let wording: AlertStore.RevisionStart
  }

  let transaction: AppTransaction
  private var standings: [Alert.ID: Standing] = [:]

  init(transaction: AppTransaction) {
    self.transaction = transaction
  }

  mutating func clear(_ leased: inout LeasedMessage) throws -> Clearance {
    guard let way = ContactWay(rawValue: leased.message.outlet.name), let id = leased.message.person,
      let person = try transaction.people.all([id]).first
    else { return .granted }
    if leased.message.priority?.isUrgent == true, person.roster.number != nil { leased.message.allowance = .exempt }
    guard let alertID = leased.message.alert else { return .granted }
    guard let standing = try standing(of: alertID) else { return .impossible("The alert cannot be read.") }

    let alert = standing.alert
    guard try isCurrent(leased.message, to: id, by: standing) else { return .outdated }
    if let excuse = leased.message.excuse,
      try !transaction.responses.excused(among: [id], by: excuse, from: alert, since: standing.wording).isEmpty
    {
      return .needless
    }
    if let obstacle = try transaction.addressBook.obstacle(to: person, by: way) { return .impossible(obstacle) }
    leased.message.address = person.address(for: way)
    leased.message.copy = AlertCopy(
      alert.revision, isRepeated: alert.repetition != nil, language: person.language, message: leased.id,
      in: installation)
    return .granted
  }

  private func isCurrent(_ message: OutgoingMessage, to person: Person.ID, by standing: Standing) throws -> Bool {
    let alert = standing.alert
    guard message.revision ?? .lowest >= standing.wording.id else { return false }
    guard !alert.isCancelled || alert.revision.scope == .reached else { return false }
    return try !alert.isPersonal || transaction.inbox.isAddressed(alert.id, to: person)
  }

  private mutating func standing(of id: Alert.ID) throws -> Standing? {
    if let known = standings[id] { return known }
    guard let alert = try transaction.alerts.findReadable(id) else { return nil }
    standings[id] = Standing(alert: alert, wording: try transaction.alerts.wording(of: alert))
    return standings[id]
  }
}
