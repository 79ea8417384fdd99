import TocsinModel
import TocsinStore

/// Who can be called to a request for help at this moment.
struct ResponseTeam {
  /// All who hold the role, whether or not they can be reached.
  let responders: [Person.ID]
  let admins: [Person.ID]
  private let reachable: Set<Person.ID>

  init(in transaction: AppTransaction) throws {
    let staff = try transaction.people.staff()
    responders = staff.filter { $0.grant.roles.contains(.responder) }.map(\.id)
    admins = staff.filter { $0.grant.roles.contains(.admin) }.map(\.id)
    reachable = try transaction.reachability.byAnyMeans(among: responders + admins)
  }

  /// The responders who can be reached, or else the admins who can. Whoever asks is no help to themselves.
  func called(for sender: Person.ID?) -> [Person.ID] {
    func isAvailable(_ person: Person.ID) -> Bool {
      reachable.contains(person) && person != sender
    }
    let availableResponders = responders.filter(isAvailable)
    return availableResponders.isEmpty ? admins.filter(isAvailable) : availableResponders
  }
}
