import TocsinDatabase
import TocsinModel
import TocsinSupport

/// A push replaces an earlier one with the same collapse id on the phone, which is as good as changing that alert.
extension SendingRights {
  /// Live alerts of a higher priority with one collapse id that are looked at, the most urgent first.
  private static let rivalLimit = 100

  func checkReplacesOnlyOwn(_ content: Content, at priority: Priority, to audience: Audience) throws {
    guard principal.kind != .system else { return }
    for collapseID in content.verbatim?.collapseIDs ?? [content.apple.collapseID].compactMap({ $0 }) {
      try checkReplacesOnlyOwn(under: collapseID, at: priority, to: audience)
    }
  }

  private func checkReplacesOnlyOwn(under collapseID: String, at priority: Priority, to audience: Audience) throws {
    guard !collapseID.hasPrefix(AppleOptions.ownCollapsePrefix) else {
      throw Self.refusal("starts with \(AppleOptions.ownCollapsePrefix.quoted), which is for Tocsin's own alerts")
    }
    for rival in try rivals(withCollapseID: collapseID, above: priority, on: audience.apps) {
      guard try rival.isPersonal || !mayChange(rival) else { continue }
      throw Self.refusal("would replace an alert that you may not change")
    }
  }

  /// The alert that has the collapse id as its own id, or else the more urgent live ones that share it in those apps.
  private func rivals(withCollapseID collapseID: String, above priority: Priority, on apps: [String]?) throws -> [Alert]
  {
    if let named = ids.parse(collapseID, as: Alert.self) {
      return try [named].compactMap(transaction.alerts.findReadable)
    }
    // Without a scope, only the priority can stand in the way.
    let lowest = principal.grant.scope == nil ? principal.maxPriority : priority
    let sharing: [Alert.ID] = try sql.values(
      """
      SELECT id FROM alerts WHERE collapse_id = \(collapseID) AND priority > \(lowest) AND expires_at > \(now)
      AND is_held = 0 AND starts_at <= \(now) AND COALESCE(sender, '') <> \(principal.id)
      ORDER BY priority DESC LIMIT \(Self.rivalLimit)
      """)
    return try sharing.compactMap(transaction.alerts.findReadable).filter { rival in
      guard let apps, let rivalApps = rival.revision.audience.apps else { return true }
      return rivalApps.contains(where: apps.contains)
    }
  }

  private static func refusal(_ complaint: String) -> Problem {
    .forbidden("`collapse_id` \(complaint). Choose another.", code: "collapse_id_taken")
  }
}
