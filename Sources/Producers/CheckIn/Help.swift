import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

enum HelpState: String, CaseIterable, Sendable, SQLBindable {
  case open, taken, closed
}

/// What became of asking for help.
struct HelpReceipt: Sendable {
  let id: Int64
  let isNew: Bool
  /// How many people can be reached and are being called. A responder who has taken the request counts as one.
  let called: Int
  /// The name of that responder.
  let taker: String?
}

/// Requests for help, and what responders do with them.
extension Books {
  private static let noteLimit = 200
  /// Seconds of nothing after which asking again opens a taken request anew.
  private static let forgottenAfter = 1800.0

  /// A sender has one request until it is closed. Asking again brings it up to date, and after half an hour of nothing
  /// opens it again, since whoever took it may have forgotten to close it.
  func askForHelp(_ sender: Sender, text: String?, alert: Int64?) throws -> HelpReceipt {
    let isOwn: SQL = "who = \(sender.who) AND state <> 'closed'"
    let position = sender.position
    let isReopened =
      try db.run(
        "UPDATE help_requests SET \(Self.reopening) WHERE \(isOwn) AND updated_at < \(now - Self.forgottenAfter)") > 0
    let oldText = try db.first("SELECT text FROM help_requests WHERE \(isOwn) {for update}") { $0.text(0) }
    let known = try db.first(
      """
      UPDATE help_requests SET name = COALESCE(\(sender.name), name), text = COALESCE(\(text), text),
        lat = COALESCE(\(position?.lat), lat), lon = COALESCE(\(position?.lon), lon),
        photo = COALESCE(\(sender.photo), photo), updated_at = \(now)
      WHERE \(isOwn) RETURNING id, taken_by, taker_id
      """
    ) { (id: $0.int64(0), taker: $0.optional(1, $0.text), takerID: $0.optional(2, $0.text)) }
    let id =
      try known?.id
      ?? db.insert(
        """
        INSERT INTO help_requests (who, alert_id, state, name, text, lat, lon, created_at, updated_at, notes, photo)
        VALUES (\(sender.who), \(alert), 'open', \(sender.name), \(text), \(position?.lat), \(position?.lon), \(now),
          \(now), '[]', \(sender.photo))
        """)

    if let person = sender.person { try installation.hooks.helpRequested(self, person, text, sender.fix) }
    let isReworded = known != nil && text != nil && text != oldText
    if isReworded, let oldText = oldText?.nonEmpty {
      try add("Their text was: \(oldText)", by: Actor.system.name, to: id)
    }
    if let taker = known?.taker {
      if isReworded { try announceNewWords(from: sender.person, takenBy: taker, takerID: known?.takerID) }
      return HelpReceipt(
        id: id, isNew: false, called: try 1 + reachableCaretakers(of: sender.person).count, taker: taker)
    }
    try startCalling()
    let called = try peopleCalled(for: sender.person).count
    if known == nil || isReopened {
      try confirmOpening(of: id, to: sender.who, at: position, isAnyoneCalled: called > 0)
      try announce(.help, about: nil, ["request": ids.text(.help, id)])
    }
    return HelpReceipt(id: id, isNew: known == nil, called: called, taker: nil)
  }

  private static let reopening: SQL = "state = 'open', taken_by = NULL, taker_id = NULL, first_call_id = NULL"

  /// Takes, gives back, closes or annotates a request.
  func handle(_ id: Int64, state wanted: HelpState?, note: String?, by actor: Actor) throws {
    let found = try db.first("SELECT who, state, taken_by, taker_id FROM help_requests WHERE id = \(id) {for update}") {
      (who: $0.int64(0), state: try $0.choice(1) as HelpState, taker: $0.text(2), takerID: $0.optional(3, $0.text))
    }
    guard let found else { throw Problem.notFound("request") }
    if let note { try add(note, by: actor.name, to: id) }
    guard let wanted else { return }
    // Two responders can have one name. Only a request that release 0.1 took has no more than that.
    let isTaker = found.takerID.map { $0 == actor.id } ?? (found.taker == actor.name)
    if wanted == .taken, found.state == .taken, !isTaker {
      throw Problem.conflict("\(found.taker) has taken it.", code: "already_taken")
    }
    guard wanted != found.state else { return }
    guard found.state != .closed else { throw Problem.conflict("The request is closed.", code: "request_closed") }
    try audit("help.\(wanted)", subject: ids.text(.help, id), by: actor)

    guard wanted != .open else {
      try db.run("UPDATE help_requests SET \(Self.reopening), updated_at = \(now) WHERE id = \(id)")
      try startCalling()
      let called = try peopleCalled(for: Sender.person(who: found.who))
      return try confirmOpening(of: id, to: found.who, at: nil, isAnyoneCalled: !called.isEmpty)
    }
    try db.run(
      """
      UPDATE help_requests SET state = \(wanted), taken_by = COALESCE(taken_by, \(actor.name)),
        taker_id = COALESCE(taker_id, \(actor.id)), updated_at = \(now) WHERE id = \(id)
      """)
    try inform(found.who, of: wanted == .taken ? .taken : .closed, by: actor.name)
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
        "defibrillator": row.isNull(4) ? nil : signpost?.line(from: try row.coordinate(4)),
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
