import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What came of one message.
struct Finding: Sendable {
  let identifier: String
  var action = Step.Action.ignore
  let reason: String
  var priority: Priority?
  var languages: [String] = []
  var audiences: (main: Audience, others: Audience?)?
  var alert: Int64?
}

/// Follows events: it files each message under its event, and brings the event's alerts in line.
extension Books {
  /// The events that share a name with a message. Another agency's earthquake is the same within a minute and 100 km.
  private func events(of bulletin: Bulletin) throws -> [Int64] {
    var ids = try bulletin.names.chunks(of: 50).flatMap {
      try db.numbers("SELECT event_id FROM event_names WHERE name IN \(list: $0)")
    }
    if let quake = bulletin.quake, ids.isEmpty {
      ids = try db.all(
        """
        SELECT id, quake_lat, quake_lon FROM events WHERE quake_at BETWEEN \(quake.time - 60) AND \(quake.time + 60)
        AND quake_source <> \(bulletin.source)
        """
      ) { (id: $0.int64(0), metres: try $0.coordinate(1).distance(to: quake.epicentre)) }
      .filter { $0.metres < 100_000 }.sorted { $0.metres < $1.metres }.prefix(1).map(\.id)
    }
    return Set(ids).sorted()
  }

  func bulletins(of events: [Int64]) throws -> [(id: Int64, bulletin: Bulletin)] {
    try db.all("SELECT id, body FROM bulletins WHERE event_id \(in: events) AND body IS NOT NULL ORDER BY id") {
      ($0.int64(0), try Bulletin(stored: $0.json(1)))
    }
  }

  func steps(for situation: Situation, of events: [Int64], at time: Instant) throws -> [Step] {
    let rows = try db.all(
      "SELECT alert_id, label, instructions, is_retired FROM event_alerts WHERE event_id \(in: events) ORDER BY alert_id"
    ) {
      (
        alert: $0.int64(0), label: $0.text(1), instructions: Set($0.text(2).split(separator: " ").map(String.init)),
        isRetired: $0.bool(3)
      )
    }
    let tracks = try rows.map {
      Track(alert: try alert($0.alert), label: $0.label, instructions: $0.instructions, isRetired: $0.isRetired)
    }
    let placed = try db.first("SELECT placed FROM events WHERE id \(in: events) AND placed IS NOT NULL") {
      try $0.area(0)
    }
    return Step.all(
      for: try situation.strands(at: time, placed: placed, in: self), tracks: tracks, end: situation.end, at: time)
  }

  /// What is to be said of a message that need not be filed: one that is known, or that is stale and stands alone.
  func dismissal(of bulletin: Bulletin, at time: Instant) throws -> [Finding]? {
    let known = try db.first(
      "SELECT e.state, e.summary FROM bulletins b JOIN events e ON e.id = b.event_id WHERE digest = \(bulletin.digest)"
    ) { (state: $0.text(0), summary: try $0.json(1)) }
    if let known, known.state == "unplaced" {
      return [
        Finding(identifier: bulletin.identifier, action: .unplaced, reason: known.summary["reason"]?.string ?? "")
      ]
    }
    guard known == nil else { return [Finding(identifier: bulletin.identifier, reason: "It has been read before.")] }
    guard !bulletin.isEnd, bulletin.references.isEmpty, !bulletin.isLive(at: time), try events(of: bulletin).isEmpty
    else { return nil }
    return [Finding(identifier: bulletin.identifier, reason: bulletin.idleReason(at: time))]
  }

  /// What `follow` would do at `time`.
  func foresee(_ bulletin: Bulletin, at time: Instant) throws -> [Finding] {
    if let findings = try dismissal(of: bulletin, at: time) { return findings }
    let events = try events(of: bulletin)
    let situation = Situation(bulletins: try bulletins(of: events).map(\.bulletin) + [bulletin.dated(time)])
    return bulletin.findings(
      try steps(for: situation, of: events, at: time).map { ($0, $0.track?.alert.id) }, in: situation, at: time)
  }

  func follow(_ bulletin: Bulletin, by actor: Actor) throws -> [Finding] {
    try lockEvents()
    if let findings = try dismissal(of: bulletin, at: now) { return findings }
    let events = try events(of: bulletin)
    let event =
      try events.first ?? db.insert("INSERT INTO events (state, summary, expires_at) VALUES ('ignored', '{}', \(now))")
    for other in events.dropFirst() {
      for table: SQL in ["event_names", "bulletins", "event_alerts"] {
        try db.run("UPDATE \(table) SET event_id = \(event) WHERE event_id = \(other)")
      }
      try db.run("DELETE FROM events WHERE id = \(other)")
    }
    for name in bulletin.names {
      try db.run("INSERT INTO event_names VALUES (\(name), \(event)) ON CONFLICT DO NOTHING")
    }
    if let quake = bulletin.quake {
      try db.run(
        """
        UPDATE events SET quake_at = \(quake.time), quake_lat = \(quake.epicentre.lat), quake_lon = \(quake.epicentre.lon),
          quake_source = \(bulletin.source) WHERE id = \(event) AND quake_at IS NULL
        """)
    }
    let body = bulletin.dated(now).stored.description
    try db.run("INSERT INTO bulletins (event_id, digest, body) VALUES (\(event), \(bulletin.digest), \(body))")
    let (situation, done) = try reconcile(event, by: actor)
    return bulletin.findings(done, in: situation, at: now)
  }

  /// Nodes take turns, since two messages of one new event have no row to lock yet.
  func lockEvents() throws { try db.run("SELECT 1 FROM counters WHERE name = 'events' {for update}") }
}

extension Bulletin {
  fileprivate var names: [String] { ([name] + references + aliases.prefix(Self.aliasLimit)).map { $0.cut(to: 500) } }

  fileprivate func isLive(at time: Instant) -> Bool {
    bands.contains { Situation.expiry(of: $0, in: self, at: time) > time }
  }

  /// A message with no date counts as sent when it arrives.
  fileprivate func dated(_ now: Instant) -> Bulletin {
    var bulletin = self
    bulletin.sent = sent ?? now
    return bulletin
  }

  fileprivate func idleReason(at time: Instant) -> String {
    if isEnd { return "It warns of nothing, and ends no alert that went out." }
    if isLive(at: time) { return "A later message has replaced it." }
    return quake == nil ? "It has expired." : "The earthquake is over an hour old."
  }

  fileprivate func findings(_ steps: [(Step, alert: Int64?)], in situation: Situation, at time: Instant) -> [Finding] {
    let isStanding = situation.standing.contains { $0.version == version }
    let shown = steps.filter { step, _ in isStanding || step.action == .cancel }
    guard !shown.isEmpty else { return [Finding(identifier: identifier, reason: idleReason(at: time))] }
    return shown.map { step, alert in
      Finding(
        identifier: identifier, action: step.action, reason: step.reason,
        priority: step.strand?.priority ?? step.track.map { min(.urgent, $0.alert.revision.priority) },
        languages: step.strand?.band.languages ?? [], audiences: step.action == .ignore ? nil : step.strand?.audiences,
        alert: alert)
    }
  }
}
