import Alerts
import People
import TocsinDatabase
import TocsinSupport

/// Who can be called to a request for help at this moment.
struct ResponseTeam {
  /// All who hold the role, whether or not they can be reached.
  let responders: [Person]
  let admins: [Person]
  private let reachable: Set<Int64>

  init(in books: Books) throws {
    let staff = try books.people(where: "roles <> ''")
    responders = staff.filter { $0.grant.roles.contains(.responder) }
    admins = staff.filter { $0.grant.roles.contains(.admin) }
    reachable = try books.reachablePeople(among: (responders + admins).map(\.id))
  }

  /// The responders who can be reached, or else the admins who can. Whoever asks is no help to themselves.
  func called(for sender: Int64?) -> [Int64] {
    func available(_ people: [Person]) -> [Int64] {
      people.map(\.id).filter { reachable.contains($0) && $0 != sender }
    }
    let first = available(responders)
    return first.isEmpty ? available(admins) : first
  }
}

extension Books {
  /// The names in one warning. The rest are counted.
  private static let namedLimit = 5

  func helpWarnings() throws -> [Warning] {
    let team = try ResponseTeam(in: self)
    var warnings: [Warning] = []
    if team.called(for: nil).isEmpty {
      let text = """
        A request for help would reach no responder and no admin. Give someone the role responder, and have them sign \
        in on a phone that gets pushes. With the `smtp` setting they are also called by email.
        """
      warnings.append(.gap("no_responder", text))
      let waiting = try waitingRequests().count
      if waiting > 0 {
        let text =
          "Requests for help that wait while no responder can be reached: \(waiting.grouped). See Help in the console."
        warnings.append(.breakdown("help_unheard", text))
      }
    }
    let onDuty = Set(team.responders.map(\.id) + team.called(for: nil))
    let unpushed = try people(where: "id \(in: onDuty) AND NOT \(hasWorkingDevice("p.id")) ORDER BY name").map(\.name)
    if !unpushed.isEmpty {
      let rest = unpushed.count > Self.namedLimit ? " and \(unpushed.count - Self.namedLimit) more" : ""
      let names = unpushed.prefix(Self.namedLimit).joined(separator: ", ") + rest
      let text = """
        These people are called for help, and have no device that a push can reach: \(names). \
        \(installation.canMail ? "At best they get an email." : "They hear nothing.") Have them sign in on a phone.
        """
      warnings.append(.gap("responder_without_device", text))
    }
    return warnings
  }
}
