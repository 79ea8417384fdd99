import Alerts
import Database
import Formats
import Geo
import People
import Support

enum HelpState: String, CaseIterable, Sendable, SQLBindable {
  case open, taken, closed
}

/// Requests for help, and the calls to responders.
extension Books {
  /// Seconds from one push to the responders to the next.
  private static let callInterval = 30.0
  private static let noteLimit = 200
  private static let defibrillator = "defibrillator"

  /// A sender has one request until it is closed. Asking again brings it up to date, and after half an hour of nothing
  /// opens it again, since whoever took it may have forgotten to close it.
  func askForHelp(_ sender: Sender, text: String?, alert: Int64?) throws -> (id: Int64, isNew: Bool) {
    let (lat, lon) = (sender.position?.lat, sender.position?.lon)
    let isReopened =
      try db.run(
        "UPDATE help_requests SET state = 'open', taken_by = NULL WHERE who = \(sender.who) AND state <> 'closed' AND updated_at < \(now - 1800)"
      ) > 0
    let known = try db.number(
      """
      UPDATE help_requests SET name = COALESCE(\(sender.name), name), text = COALESCE(\(text), text), lat = COALESCE(\(lat), lat),
        lon = COALESCE(\(lon), lon), photo = COALESCE(\(sender.photo), photo), updated_at = \(now)
      WHERE who = \(sender.who) AND state <> 'closed' RETURNING id
      """)
    // While the timer stands, the next call is already due within the interval.
    try db.run(
      "INSERT INTO timers VALUES (\(TimerKind.help.name), 0, \(now)) ON CONFLICT (kind, subject) DO UPDATE SET due_at = timers.due_at"
    )
    db.afterCommit(installation.choresAdded)
    if let known, !isReopened { return (known, false) }
    let id =
      try known
      ?? db.insert(
        """
        INSERT INTO help_requests (who, alert_id, state, name, text, lat, lon, created_at, updated_at, notes, photo)
        VALUES (\(sender.who), \(alert), 'open', \(sender.name), \(text), \(lat), \(lon), \(now), \(now), '[]', \(sender.photo))
        """)
    try inform(sender.who, of: .open, by: "", at: sender.position)
    try announce(.help, about: nil, ["request": ids.text(.help, id)])
    return (id, known == nil)
  }

  private func inform(_ who: Int64, of state: HelpState, by responder: String, at position: Coordinate? = nil) throws {
    var content = Content(phrase: "help.\(state)", kind: "help_status", ["name": responder])
    try addDirections(to: Self.defibrillator, from: position, into: &content)
    var draft = Draft(.high, content, to: who < 0 ? Audience(people: [-who]) : Audience(devices: [who]))
    (draft.isPersonal, draft.lifetime) = (true, 3600)
    try publish(draft, by: .system)
  }

  /// One push for all that nobody has taken, and another after the interval. Admins stand in where there is no responder.
  func callResponders() throws {
    let waiting =
      try db.number("SELECT COUNT(*) FROM help_requests WHERE state = 'open' AND updated_at > \(now - 86400)") ?? 0
    guard waiting > 0 else { return }
    try setTimer(.help, for: 0, at: now + Self.callInterval)
    let staff = try people(where: "roles <> ''")
    let responders = staff.filter { $0.grant.roles.contains(.responder) }
    let called = responders.isEmpty ? staff.filter { $0.grant.allows(.admin) } : responders
    guard !called.isEmpty else { return }
    var content = Content(phrase: "help.call", kind: "help", ["count": "\(waiting)"])
    (content.data, content.apple.collapseID) = (["url": installation.url + "/console#/help", "count": waiting], "help")
    if waiting == 1 {
      let place = try db.first(
        "SELECT lat, lon FROM help_requests WHERE state = 'open' AND updated_at > \(now - 86400) AND lat IS NOT NULL"
      ) { Coordinate(lat: $0.double(0), lon: $0.double(1)) }
      try addDirections(to: Self.defibrillator, from: place, into: &content)
    }
    try tell(called.map(\.id), .emergency, content, lifetime: 2 * Self.callInterval)
  }

  /// Takes, gives back, closes or annotates a request.
  func handle(_ id: Int64, state wanted: HelpState?, note: String?, by actor: Actor) throws {
    let found = try db.first("SELECT who, state, taken_by FROM help_requests WHERE id = \(id) {for update}") {
      (who: $0.int64(0), state: try $0.choice(1) as HelpState, taker: $0.text(2))
    }
    guard let found else { throw Problem.notFound("request") }
    if let note { try add(note, by: actor.name, to: id) }
    guard let wanted else { return }
    if wanted == .taken, found.state == .taken, found.taker != actor.name {
      throw Problem.conflict("\(found.taker) has taken it.", code: "already_taken")
    }
    guard wanted != found.state else { return }
    guard found.state != .closed else { throw Problem.conflict("The request is closed.", code: "request_closed") }
    let taker = wanted == .open ? nil : found.taker.nonEmpty ?? actor.name
    try db.run("UPDATE help_requests SET state = \(wanted), taken_by = \(taker), updated_at = \(now) WHERE id = \(id)")
    try audit("help.\(wanted)", subject: ids.text(.help, id), by: actor)
    try inform(found.who, of: wanted, by: actor.name)
    if wanted == .open { try setTimer(.help, for: 0, at: now + Self.callInterval) }
  }

  /// Someone may say so under threat or by mistake, so it is for a responder to close the request.
  func noteNowSafe(_ who: Int64) throws {
    for id in try db.numbers("SELECT id FROM help_requests WHERE who = \(who) AND state <> 'closed' {for update}") {
      try add("They have since answered that they are safe.", by: Actor.system.name, to: id)
    }
  }

  private func add(_ note: String, by author: String, to id: Int64) throws {
    let notes =
      try db.first("SELECT notes FROM help_requests WHERE id = \(id)") { try JSON(parsing: $0.text(0)) }?.array ?? []
    guard notes.count < Self.noteLimit else {
      if author == Actor.system.name { return }
      throw Problem.conflict("The request has \(Self.noteLimit) notes, which is the limit.", code: "too_many_notes")
    }
    let all = notes + [["by": author, "time": now, "text": note]]
    try db.run("UPDATE help_requests SET notes = \(all.json.description) WHERE id = \(id)")
  }

  func helpRequests(where condition: SQL, language: String? = nil) throws -> [Listed] {
    let signpost = try installation.hooks.signpost(self, Self.defibrillator, [language])
    return try db.all(
      """
      SELECT id, state, name, text, lat, lon, created_at, taken_by, notes, alert_id, \(Self.hasPhoto) FROM help_requests
      WHERE \(condition)
      """
    ) { row in
      let view: JSON = [
        "id": ids.text(.help, row.int64(0)), "state": row.text(1), "name": row.optional(2, row.text),
        "text": row.optional(3, row.text), "location": row.location(4), "time": row.instant(6),
        "taken_by": row.optional(7, row.text), "notes": try JSON(parsing: row.text(8)),
        "alert": row.optional(9, row.int64).map { ids.text(.alert, $0) }, "photo": row.bool(10),
        "defibrillator": row.isNull(4) ? nil : signpost?.line(from: Coordinate(lat: row.double(4), lon: row.double(5))),
      ]
      return (row.int64(0), view)
    }
  }

  package func pruneHelpRequests(before time: Instant) throws -> Bool {
    try db.run(
      "DELETE FROM help_requests WHERE id IN (SELECT id FROM help_requests WHERE state = 'closed' AND updated_at < \(time) LIMIT 100)"
    ) > 0
  }
}
