import TocsinModel
import TocsinSupport

extension AppTransaction {
  var responses: Responses { Responses(transaction: self) }
}

/// What has come back from people about an alert, by any way.
struct Responses: TransactionScoped {
  let transaction: AppTransaction

  /// Those who have acknowledged or checked in at `since` or later, among some people or all.
  func answered(_ alert: Alert.ID, among people: [Person.ID]?, since: Instant = .epoch, orVouchedFor: Bool = false)
    throws -> Set<Person.ID>
  {
    let acknowledged = try transaction.acknowledgements.people(of: alert, among: people, since: since)
    let checkedIn = try transaction.notify(
      AnsweredPeopleWanted(alert: alert, people: people, since: since, includesVouchedFor: orVouchedFor))
    return Set(acknowledged + checkedIn.joined())
  }

  /// Those of `people` who need no step with that excuse. An update must be received anew. An acknowledgement outlasts
  /// it, but spares nobody to whom the update has no way.
  func excused(
    among people: [Person.ID], by excuse: LadderStep.Excuse, from alert: Alert, since wording: AlertStore.RevisionStart
  )
    throws -> Set<Person.ID>
  {
    guard !people.isEmpty else { return [] }
    let needsOnlyOneAnswer = alert.isPersonal || alert.repetition?.until == .anyone
    if needsOnlyOneAnswer, alert.acknowledged > 0, excuse == .acknowledged || wording.number == 1 { return Set(people) }
    if excuse == .acknowledged, wording.number == 1 { return try answered(alert.id, among: people, orVouchedFor: true) }
    let answeredSince = try answered(alert.id, among: people, since: wording.startsAt, orVouchedFor: true)
    if excuse == .acknowledged {
      let answeredEarlier = try answered(alert.id, among: people).subtracting(answeredSince)
      guard !answeredEarlier.isEmpty else { return answeredSince }
      return try answeredSince.union(transaction.reachability.withPushDevice(among: answeredEarlier))
        .union(transaction.alertMessages.reached(by: alert.id, since: wording.id, among: answeredEarlier))
    }
    return
      try answeredSince
      .union(transaction.receipts.people(of: alert.id, in: wording.id ... .highest, among: people))
      .union(transaction.alertMessages.receivers(of: alert.id, since: wording.id, among: people))
  }
}
