import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// Alerts as publishers, devices and the public see them.
extension Books {
  /// For publishers.
  package func view(of alert: Alert) -> JSON {
    let revision = alert.revision
    var counts = revision.counts.json
    counts["acknowledged"] = alert.acknowledged.json
    let facts: JSON = [
      "id": ids.text(.alert, alert.id), "revision": revision.number, "priority": revision.priority,
      "author": alert.author,
      "state": alert.state(at: now), "live": alert.isLive(at: now), "public": alert.isPublic,
      "created_at": alert.createdAt,
      "send_at": alert.startsAt, "expires_at": revision.expiresAt, "counts": counts,
      "audience": revision.audience.view(ids), "repeat": alert.repetition?.json { $0.view(ids) },
      "repeats": alert.repeats,
    ]
    return .object((facts.members ?? []) + (revision.content.json.members ?? []))
  }

  /// For a reader of `language`. It says nothing of who else was told.
  package func notice(of alert: Alert, in language: String?) -> JSON {
    let (revision, content) = (alert.revision, alert.revision.content)
    let text = content.text(for: language)
    return [
      "id": ids.text(.alert, alert.id), "revision": revision.number, "priority": revision.priority,
      "kind": content.kind,
      "title": text.title, "body": text.body, "author": alert.author, "data": content.data, "drill": content.isDrill,
      "check_in": content.asksCheckIn, "live": alert.isLive(at: now), "cancelled": alert.isCancelled,
      "sent_at": alert.startsAt,
      "updated_at": revision.startsAt, "expires_at": revision.expiresAt,
    ]
  }

  /// Newest first.
  package func alerts(before: Int64, limit: Int, onlyHeld: Bool = false, search: String = "") throws -> [Alert] {
    let words: SQL =
      "LOWER(a.author || ' ' || COALESCE(r.content {member} 'title', '') || ' ' || (r.content {member} 'body'))"
    let match: SQL = search.isEmpty ? "" : "AND {find}(\(words), LOWER(\(search))) > 0"
    let held: SQL = onlyHeld ? "AND a.is_held = 1 AND a.is_cancelled = 0 AND a.expires_at > \(now)" : ""
    return try readableAlerts(
      "WHERE a.id < \(before) AND a.is_personal = 0 \(held) \(match) ORDER BY a.id DESC LIMIT \(limit)")
  }

  /// Public alerts: the live ones by priority and then newest first, and then those that have ended.
  package func feed(limit: Int = 10) throws -> [Alert] {
    let shown: SQL = "WHERE a.is_public = 1 AND a.starts_at <= \(now)"
    let isLive: SQL = "a.is_cancelled = 0 AND a.expires_at > \(now)"
    let newest: SQL = "a.starts_at DESC, a.id DESC"
    let live = try readableAlerts("\(shown) AND \(isLive) ORDER BY a.priority DESC, \(newest) LIMIT \(limit)")
    return try live + readableAlerts("\(shown) AND NOT (\(isLive)) ORDER BY \(newest) LIMIT \(limit - live.count)")
  }

  /// Newest first, the cancelled ones too.
  package func unexpiredPublicAlerts(limit: Int) throws -> [Alert] {
    try readableAlerts(
      "WHERE a.expires_at > \(now) AND a.is_public + 0 = 1 AND a.starts_at <= \(now) ORDER BY a.id + 0 DESC LIMIT \(limit)"
    )
  }

  /// The alerts that targeted a device, newest first. A page can be short, and `next` is nil only at the end.
  package func history(of device: Device, before: Int64, limit: Int) throws -> (alerts: [Alert], next: Int64?) {
    let reach = limit + 1000
    let own = try db.numbers(
      """
      SELECT DISTINCT alert_id FROM batch_members WHERE device_id = \(device.id) AND alert_id < \(before)
      ORDER BY alert_id DESC LIMIT \(reach)
      """)
    let wide = try db.numbers(
      "SELECT id FROM alerts WHERE is_wide = 1 AND id < \(before) ORDER BY id DESC LIMIT \(reach)")
    let candidates = Set(own + wide).sorted(by: >).prefix(reach)
    var found: [Alert] = []
    for id in candidates {
      guard let revision = try latestRevision(of: id, targeting: device.id) else { continue }
      guard let alert = try readableAlert(id) else { continue }
      let isForPeople = alert.isPersonal && alert.revision.audience.devices == nil
      let maySee =
        isForPeople ? try isAddressed(id, to: device.person) : alert.isPublic || revision > device.privateFrom
      guard maySee, alert.isListed else { continue }
      guard found.count < limit else { return (found, found.last?.id) }
      found.append(alert)
    }
    return (found, candidates.count == reach ? candidates.last : nil)
  }
}
