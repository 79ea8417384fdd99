import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var events: EventStore { EventStore(transaction: self) }
}

/// Events, with their names, their messages and the alerts that they raised.
struct EventStore: TransactionScoped {
  /// Seconds after its end for which an event is remembered: as long as a late copy of a message could count as live.
  private static let memory = 30.0 * 86400
  private static let eventsInSlice = 100
  private static let namesInQuery = 50

  let transaction: AppTransaction

  /// Nodes take turns, since two messages of one new event have no row to lock yet.
  func lock() throws {
    try sql.run("SELECT 1 FROM counters WHERE name = 'events' {for update}")
  }

  // MARK: Finding events

  func findLive(_ id: HazardEvent.ID) throws -> HazardEvent? {
    try select("id = \(id) AND expires_at > \(now)").first
  }

  /// Newest first.
  func listLive(with status: HazardEvent.Status?, before: HazardEvent.ID, limit: Int) throws -> [HazardEvent] {
    let hasStatus: SQL = status.map { "AND state = \($0)" } ?? ""
    return try select("id < \(before) AND expires_at > \(now) \(hasStatus) ORDER BY id DESC LIMIT \(limit)")
  }

  /// The event under which that very message was filed before. To a feed, a posted copy that stands does not count.
  func event(holding bulletin: Bulletin) throws -> HazardEvent? {
    let counts: SQL = bulletin.poster == nil ? "AND (poster IS NULL OR body IS NULL)" : ""
    return try select("id = (SELECT event_id FROM bulletins WHERE digest = \(bulletin.digest) \(counts))").first
  }

  private func select(_ condition: SQL) throws -> [HazardEvent] {
    try sql.all("SELECT id, state, summary, expires_at FROM events WHERE \(condition)") { row in
      try HazardEvent(id: row["id"], status: row["state"], expiresAt: row["expires_at"], summary: row["summary"])
    }
  }

  func events(named names: [String]) throws -> Set<HazardEvent.ID> {
    var events = Set<HazardEvent.ID>()
    for chunk in names.chunks(of: Self.namesInQuery) {
      let found: [HazardEvent.ID] = try sql.values("SELECT event_id FROM event_names WHERE name IN \(list: chunk)")
      events.formUnion(found)
    }
    return events
  }

  /// Newest first.
  func events(ofIncidents names: [String]) throws -> [HazardEvent.ID] {
    guard !names.isEmpty else { return [] }
    return try sql.values(
      """
      SELECT DISTINCT event_id FROM event_incidents WHERE name IN \(list: names)
      ORDER BY event_id DESC LIMIT \(Self.eventsInSlice)
      """)
  }

  struct KnownQuake {
    let event: HazardEvent.ID
    let epicentre: Coordinate
  }

  func quakes(within seconds: Double, of time: Instant, notFrom source: String) throws -> [KnownQuake] {
    try sql.all(
      """
      SELECT id, quake_lat AS lat, quake_lon AS lon FROM events
      WHERE quake_at BETWEEN \(time - seconds) AND \(time + seconds) AND quake_source <> \(source)
      """
    ) { row in
      try KnownQuake(event: row["id"], epicentre: row.coordinate())
    }
  }

  func liveAndAlerted() throws -> [HazardEvent.ID] {
    try sql.values("SELECT id FROM events WHERE expires_at > \(now) AND state = 'alerted'")
  }

  func liveAndLackingZones() throws -> [HazardEvent.ID] {
    try sql.values("SELECT id FROM events WHERE expires_at > \(now) AND lacks_zones = 1")
  }

  func unplacedCount() throws -> Int {
    try sql.count("SELECT COUNT(*) FROM events WHERE state = 'unplaced' AND expires_at > \(now)")
  }

  // MARK: Changing events

  func create() throws -> HazardEvent.ID {
    try sql.insert(
      "INSERT INTO events (state, summary, expires_at) VALUES ('ignored', '{}', \(now))", as: HazardEvent.self)
  }

  func merge(_ other: HazardEvent.ID, into event: HazardEvent.ID) throws {
    for table: SQL in ["event_names", "bulletins", "event_alerts"] {
      try sql.run("UPDATE \(table) SET event_id = \(event) WHERE event_id = \(other)")
    }
    let incidents: [String] = try sql.values("SELECT name FROM event_incidents WHERE event_id = \(other)")
    try add(incidents, to: event)
    try sql.run("DELETE FROM events WHERE id = \(other)")
  }

  func save(_ event: HazardEvent, lacksZones: Bool) throws {
    try sql.run(
      """
      UPDATE events SET state = \(event.status), summary = \(event.summary), lacks_zones = \(lacksZones),
        expires_at = \(event.expiresAt) WHERE id = \(event.id)
      """)
  }

  /// Where a person has put one of the events.
  func chosenArea(of events: [HazardEvent.ID]) throws -> Area? {
    try sql.first("SELECT placed FROM events WHERE id \(in: events) AND placed IS NOT NULL") { try $0.area("placed") }
  }

  func setChosenArea(_ area: Area, of event: HazardEvent.ID) throws {
    try sql.run("UPDATE events SET placed = \(area.stored) WHERE id = \(event)")
  }

  /// Removes a slice of the events that have long ended, and returns whether there may be more.
  func prune() throws -> Bool {
    let old: SQL = "SELECT id FROM events WHERE expires_at < \(now - Self.memory) LIMIT \(Self.eventsInSlice)"
    return try sql.run("DELETE FROM events WHERE id IN (\(old))") > 0
  }

  // MARK: Messages

  struct FiledBulletin {
    let id: RowID<Bulletin>
    let bulletin: Bulletin
  }

  /// In order of arrival, without those that were replaced.
  func bulletins(of events: [HazardEvent.ID]) throws -> [FiledBulletin] {
    try sql.all(
      "SELECT id, body, poster FROM bulletins WHERE event_id \(in: events) AND body IS NOT NULL ORDER BY id"
    ) { row in
      var bulletin = try Bulletin(stored: row["body"])
      bulletin.poster = try row["poster"]
      return try FiledBulletin(id: row["id"], bulletin: bulletin)
    }
  }

  /// The event gains the message's names, and its earthquake if it has none yet.
  func add(_ bulletin: Bulletin, to event: HazardEvent.ID) throws {
    for name in bulletin.eventNames {
      try sql.run("INSERT INTO event_names VALUES (\(name), \(event)) ON CONFLICT DO NOTHING")
    }
    try add(bulletin.incidents, to: event)
    if let quake = bulletin.quake {
      try sql.run(
        """
        UPDATE events SET quake_at = \(quake.time), quake_lat = \(quake.epicentre.lat), quake_lon = \(quake.epicentre.lon),
          quake_source = \(bulletin.source) WHERE id = \(event) AND quake_at IS NULL
        """)
    }
    let body = bulletin.dated(now).stored
    try sql.run(
      """
      INSERT INTO bulletins (event_id, digest, body, poster)
      VALUES (\(event), \(bulletin.digest), \(body), \(bulletin.poster))
      """)
  }

  private func add(_ incidents: [String], to event: HazardEvent.ID) throws {
    for name in incidents {
      try sql.run("INSERT INTO event_incidents VALUES (\(name), \(event)) ON CONFLICT DO NOTHING")
    }
  }

  func remove(_ bulletins: [RowID<Bulletin>]) throws {
    try sql.run("DELETE FROM bulletins WHERE id \(in: bulletins)")
  }

  /// The digest of a replaced message is enough to know it again.
  func dropBodies(of replaced: [RowID<Bulletin>]) throws {
    try sql.run("UPDATE bulletins SET body = NULL WHERE id \(in: replaced)")
  }

  // MARK: Alerts

  private struct AlertRow {
    let alert: Alert.ID
    let label: String
    let instructions: String
    let isRetired: Bool
  }

  /// Oldest first.
  func raisedAlerts(of events: [HazardEvent.ID]) throws -> [RaisedAlert] {
    let rows = try sql.all(
      "SELECT alert_id, label, instructions, is_retired FROM event_alerts WHERE event_id \(in: events) ORDER BY alert_id"
    ) { row in
      try AlertRow(
        alert: row["alert_id"], label: row["label"], instructions: row["instructions"], isRetired: row["is_retired"])
    }
    return try rows.map { row in
      let instructions = Set(row.instructions.split(separator: " ").map(String.init))
      let alert = try transaction.alerts.get(row.alert)
      return RaisedAlert(alert: alert, label: row.label, instructions: instructions, isRetired: row.isRetired)
    }
  }

  /// Notes what an alert stands for. With no `desired`, the event has moved on from it.
  func record(_ alert: Alert.ID, of event: HazardEvent.ID, as desired: DesiredAlert?) throws {
    let instructions = desired?.instructions.sorted().joined(separator: " ") ?? ""
    try sql.run(
      """
      INSERT INTO event_alerts VALUES (\(alert), \(event), \(desired?.label ?? ""), \(instructions), \(desired == nil))
      ON CONFLICT (alert_id) DO UPDATE
      SET label = excluded.label, instructions = excluded.instructions, is_retired = excluded.is_retired
      """)
  }

  func retire(_ alert: Alert.ID) throws {
    try sql.run("UPDATE event_alerts SET is_retired = 1 WHERE alert_id = \(alert)")
  }
}
