import TocsinModel

extension SendingRights {
  /// Alerts that are read at a time for someone with a scope, and at most for one page.
  private static let alertsInStep = 200
  private static let mostAlertsSearched = 5000

  /// The alerts that this principal may read, newest first. `search` is a part of the author, the title or the body.
  package func readableAlerts(before start: Alert.ID, limit: Int, onlyHeld: Bool = false, search: String = "") throws
    -> Slice<Alert, Alert.ID>
  {
    let step = principal.grant.scope == nil ? limit + 1 : Self.alertsInStep
    var found: [Alert] = []
    var before = start
    for _ in stride(from: 0, to: Self.mostAlertsSearched, by: step) {
      let alerts = try transaction.alerts.list(before: before, limit: step, onlyHeld: onlyHeld, search: search)
      found += try alerts.items.filter(covers)
      if found.count > limit { return Slice(items: Array(found.prefix(limit)), next: found[limit - 1].id) }
      guard let next = alerts.next else { return Slice(items: found, next: nil) }
      before = next
    }
    return Slice(items: found, next: before)
  }
}
