import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package func rights(of principal: Principal) -> SendingRights {
    SendingRights(transaction: self, principal: principal)
  }
}

/// What one principal may send and change, by their role, their highest priority and their scope.
package struct SendingRights: TransactionScoped {
  package let transaction: AppTransaction
  let principal: Principal

  // MARK: Sending

  func checkMaySend(at priority: Priority) throws(Problem) {
    guard principal.grant.allows(.publisher), !principal.grant.hasExpired(at: now) else {
      throw .forbidden("This needs the role publisher.")
    }
    try principal.checkMayUse(priority)
  }

  /// The draft as this principal may send it, with each of its audiences confined to their scope.
  package func admit(_ wanted: Draft) throws -> Draft {
    try checkMaySend(at: wanted.priority)
    for token in wanted.tokens {
      try principal.grant.checkIncludes(app: token.registration.channel.app)
    }
    var draft = wanted
    draft.audience = try confine(wanted.audience)
    draft.others = try wanted.others.map(confine)
    draft.repetition?.escalation = try wanted.repetition?.escalation.map(confine)
    return draft
  }

  /// The change as this principal may make it. An audience that comes to the same as the alert's own is left out.
  func admit(_ wanted: Amendment, of alert: Alert) throws -> Amendment {
    try checkMayChange(alert)
    try checkMaySend(at: wanted.priority ?? .background)
    var change = wanted
    change.audience = try wanted.audience.map { try transaction.zones.resolve(confine($0)) }
    change.others = try wanted.others.map(confine)
    if change.audience == alert.revision.audience { change.audience = nil }
    if change.others == alert.revision.escalation { change.others = nil }
    return change
  }

  /// The audience, narrowed to the scope. It throws if that would not be what the sender has asked for.
  package func confine(_ wanted: Audience) throws -> Audience {
    var audience = wanted
    if let externalIDs = wanted.externalPeople {
      audience.replaceExternalPeople(with: try externalIDs.flatMap(people(withExternalID:)))
    }
    guard let scope = principal.grant.scope else { return audience }
    return try ScopeRule(transaction: transaction, scope: scope).confine(audience)
  }

  /// An app's backend means the ids that it has given itself. Anyone else means those of the rosters and the admin.
  private func people(withExternalID id: String) throws -> [Person.ID] {
    var apps: [String?] = [nil]
    if principal.kind == .key, let scope = principal.grant.scope, scope.namesOnlyApps { apps = scope.apps ?? [] }
    let found = try apps.compactMap { try transaction.identities.owner(of: PersonIdentity(externalID: id, app: $0)) }
    guard !found.isEmpty else {
      throw Problem.invalid("`external_people` names \(id.quoted), which is nobody's id.", code: "unknown_person")
    }
    return found
  }

  // MARK: Alerts that exist

  /// Whether every audience that the alert has had lies within the scope.
  package func covers(_ alert: Alert) throws -> Bool {
    guard let scope = principal.grant.scope else { return true }
    let rule = ScopeRule(transaction: transaction, scope: scope)
    let audiences = try transaction.history(of: alert).audiences() + [alert.repetition?.escalation].compactMap { $0 }
    return audiences.allSatisfy(rule.contains)
  }

  /// An alert as this principal may read it. To them a personal one does not exist.
  package func readableAlert(_ id: Alert.ID) throws -> Alert {
    let alert = try transaction.alerts.get(id)
    guard !alert.isPersonal else { throw Problem.notFound("alert") }
    try checkCovers(alert)
    return alert
  }

  /// One can change only an alert that one could have sent.
  func checkMayChange(_ alert: Alert) throws {
    try checkMaySend(at: alert.revision.priority)
    try checkCovers(alert)
  }

  func mayChange(_ alert: Alert) throws -> Bool {
    do {
      try checkMayChange(alert)
      return true
    } catch let refusal as Problem where refusal.status == 403 {
      return false
    }
  }

  /// Whether the alert waits for an approval that this principal can give.
  package func mayApprove(_ alert: Alert) throws -> Bool {
    let isWaiting = alert.isHeld && !alert.isCancelled && now < alert.revision.expiresAt
    return try isWaiting && isSecondPerson(for: alert) && mayChange(alert)
  }

  /// What one person has written needs another. Anyone can approve the rest.
  func isSecondPerson(for alert: Alert) -> Bool {
    guard let writer = alert.writtenBy else { return true }
    return writer != principal.id && principal.person != nil
  }

  private func checkCovers(_ alert: Alert) throws {
    guard try !covers(alert) else { return }
    throw Problem.outOfScope("The alert reaches beyond your scope.")
  }
}
