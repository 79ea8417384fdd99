import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

extension TimerKind {
  /// A hazard has come near, or a zone that an event lacked has been loaded.
  package static let event = TimerKind("event")
}

extension Books {
  /// The handler of `TimerKind.event`.
  package func reviewEvent(_ event: Int64) throws {
    try lockEvents()
    try reconcile(event, by: Actor(id: "events", name: "official source"))
  }

  /// Does the steps that an event needs. Returns them, each with its alert.
  @discardableResult func reconcile(_ event: Int64, by actor: Actor) throws -> (Situation, [(Step, alert: Int64?)]) {
    let filed = try bulletins(of: [event])
    let situation = Situation(bulletins: filed.map(\.bulletin))
    let done = try steps(for: situation, of: [event], at: now).map {
      ($0, alert: try take($0, for: event, end: situation.end, by: actor))
    }
    // The digest of a replaced message is enough to know it again.
    try db.run(
      "UPDATE bulletins SET body = NULL WHERE id \(in: filed.indices.filter(situation.isReplaced).map { filed[$0].id })"
    )
    if let time = situation.nextChange(after: now) { try setTimer(.event, for: event, at: time) }

    let steps = done.map(\.0)
    let shown = steps.first { $0.action == .unplaced } ?? steps.first { $0.action != .ignore } ?? steps.first
    let state =
      shown?.strand == nil
      ? "ended" : shown?.action == .unplaced ? "unplaced" : shown?.action == .ignore ? "ignored" : "alerted"
    let (strand, last) = (shown?.strand, situation.bulletins.last)
    let text = (strand?.band ?? last?.bands.first)?.content.main
    let summary: JSON = [
      "identifier": (strand?.leader ?? last)?.identifier, "author": strand?.leader.author, "title": text?.title,
      "body": text?.body,
      "priority": strand?.priority, "reason": shown?.reason, "updated_at": now,
      "alerts": done.compactMap(\.alert).map { ids.text(.alert, $0) },
    ]
    let lacksZones = steps.contains { $0.action != .ignore && $0.strand?.missingZones.isEmpty == false }
    try db.run(
      """
      UPDATE events SET state = \(state), summary = \(summary.description), lacks_zones = \(lacksZones),
        expires_at = \(steps.compactMap(\.strand?.expires).max() ?? now) WHERE id = \(event)
      """)
    return (situation, done)
  }

  private func take(_ step: Step, for event: Int64, end: Bulletin?, by actor: Actor) throws -> Int64? {
    var id = step.track?.alert.id
    switch (step.action, step.strand, step.track) {
    case (.send, let strand?, _), (.hold, let strand?, _):
      guard let (audience, others) = strand.audiences else { return nil }
      var draft = Draft(strand.priority, strand.band.content, to: audience)
      (draft.lifetime, draft.others, draft.isHeld) = (strand.expires.seconds(since: now), others, step.action == .hold)
      (draft.author, draft.publicChoice) = (strand.leader.author, true)
      try db.run("UPDATE event_alerts SET is_retired = 1 WHERE alert_id = \(id ?? 0)")
      id = try publish(draft, by: actor).id
    case (.update, let strand?, let track?): try revise(track.alert, to: strand, notifies: step.notifies, by: actor)
    case (.cancel, _, let track?):
      let wording = track.alert.revision.content.allClear(by: end?.bands.first?.content)
      try cancel(track.alert.id, allClear: step.notifies && !track.alert.isHeld ? Amendment(wording) : nil, by: actor)
    default: return id
    }
    let instructions = step.strand?.instructions.sorted().joined(separator: " ") ?? ""
    try db.run(
      """
      INSERT INTO event_alerts VALUES (\(id ?? 0), \(event), \(step.strand?.label ?? ""), \(instructions), \(step.action == .cancel))
      ON CONFLICT (alert_id) DO UPDATE SET label = excluded.label, instructions = excluded.instructions, is_retired = excluded.is_retired
      """)
    return id
  }

  private func revise(_ alert: Alert, to strand: Situation.Strand, notifies: Bool, by actor: Actor) throws {
    let (old, audiences) = (alert.revision, strand.audiences)
    var change = Amendment(strand.band.content)
    (change.priority, change.lifetime, change.notifies) = (
      strand.priority, strand.expires.seconds(since: now), notifies
    )
    (change.audience, change.others) = (audiences?.main, audiences?.others)
    let isSame =
      old.content == strand.band.content && old.priority == strand.priority && old.expiresAt == strand.expires
      && change.audience ?? old.audience == old.audience && change.others ?? old.escalation == old.escalation
    if !isSame { try update(alert.id, with: change, by: actor) }
    if alert.isHeld, !strand.isHeld, strand.mutedBecause == nil { _ = try approve(alert.id, by: actor) }
  }

  /// Gives an unplaced event the area that a person has chosen.
  func place(event: Int64, in area: Area, by actor: Actor) throws {
    try lockEvents()
    guard
      let state = try db.first("SELECT state FROM events WHERE id = \(event) AND expires_at > \(now)", { $0.text(0) })
    else {
      throw Problem.notFound("live event")
    }
    guard state == "unplaced" else {
      throw Problem.conflict("The event is \(state), not unplaced.", code: "event_placed")
    }
    try db.run("UPDATE events SET placed = \(area.stored) WHERE id = \(event)")
    try audit("event.place", subject: ids.text(.event, event), detail: area.summary, by: actor)
    try reconcile(event, by: actor)
  }

  /// A moment later, so that an import of many zones is looked at once.
  func reviewEventsThatLackZones() throws {
    try reviewLiveEvents(where: "lacks_zones = 1", at: now + 2)
  }

  func reviewLiveEvents(where condition: SQL, at time: Instant) throws {
    try db.run(
      """
      INSERT INTO timers SELECT \(TimerKind.event.name), id, \(time) FROM events WHERE expires_at > \(now) AND \(condition)
      ON CONFLICT (kind, subject) DO UPDATE SET due_at = excluded.due_at
      """)
  }

  /// Live events, newest first.
  func events(in state: String?, before: Int64, limit: Int) throws -> [(id: Int64, view: JSON)] {
    let filter: SQL = state.map { "AND state = \($0)" } ?? ""
    return try db.all(
      "SELECT id, state, summary, expires_at FROM events WHERE id < \(before) AND expires_at > \(now) \(filter) ORDER BY id DESC LIMIT \(limit)"
    ) { row in
      let head: JSON = ["id": ids.text(.event, row.int64(0)), "state": row.text(1), "expires_at": row.instant(3)]
      return (row.int64(0), .object((head.members ?? []) + (try row.json(2).members ?? [])))
    }
  }

  package func unplacedEventCount() throws -> Int {
    Int(try db.number("SELECT COUNT(*) FROM events WHERE state = 'unplaced' AND expires_at > \(now)") ?? 0)
  }

  /// An event is remembered for as long as a late copy of one of its messages could count as live.
  /// - Returns: Whether there may be more.
  package func pruneEvents() throws -> Bool {
    try db.run(
      "DELETE FROM events WHERE id IN (SELECT id FROM events WHERE expires_at < \(now - 30 * 86400) LIMIT 100)") > 0
  }
}
