import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var helpWarnings: HelpWarnings { HelpWarnings(transaction: self) }
}

/// The ways in which a request for help would go unheard.
struct HelpWarnings: TransactionScoped {
  let transaction: AppTransaction

  func all() throws -> [Warning] {
    let team = try ResponseTeam(in: transaction)
    let called = team.called(for: nil)
    var warnings = called.isEmpty ? try nobodyReachable() : []
    if let warning = try missingDevices(among: Set(team.responders + called)) { warnings.append(warning) }
    return warnings
  }

  private func nobodyReachable() throws -> [Warning] {
    let cure = """
      A request for help would reach no responder and no admin. Give someone the role responder, and have them sign \
      in on a phone that gets pushes. With the `smtp` setting they are also called by email.
      """
    var warnings = [Warning.gap("no_responder", cure)]
    let waiting = try transaction.responderCalls.waitingRequests().count
    if waiting > 0 {
      let text =
        "Requests for help that wait while no responder can be reached: \(waiting.grouped). See Help in the console."
      warnings.append(.breakdown("help_unheard", text))
    }
    return warnings
  }

  private func missingDevices(among onDuty: Set<Person.ID>) throws -> Warning? {
    let withoutPush = onDuty.subtracting(try transaction.reachability.byPush(among: onDuty))
    guard let list = try transaction.people.all(withoutPush).nameList else { return nil }
    let effect = installation.canMail ? "At best they get an email." : "They hear nothing."
    let text = """
      These people are called for help, and have no device that a push can reach: \(list). \(effect) \
      Have them sign in on a phone.
      """
    return .gap("responder_without_device", text)
  }
}
