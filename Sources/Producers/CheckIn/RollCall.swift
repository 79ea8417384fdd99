import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Someone who answers or asks for help, and what they say of themselves.
struct Sender: Sendable {
  static let fields = ["name", "photo", "location"]

  let device: Int64?, person: Int64?
  var name: String?, photo: Bytes?, position: Coordinate?
  /// The fix that came with the request itself.
  var fix: Fix?

  var who: Int64 { person.map { -$0 } ?? device ?? 0 }

  /// The person behind a stored `who`, or nil if it is a device that is nobody's.
  static func person(who: Int64) -> Int64? { who < 0 ? 0 &- who : nil }
}

enum Safety: String, CaseIterable, Sendable, SQLBindable {
  case safe, help
}

typealias Listed = (id: Int64, view: JSON)

extension Books {
  /// A person's name and latest position stand in for those that they leave out, but never for a newer one that they gave.
  func completed(_ sender: Sender, answering alert: Int64? = nil) throws -> Sender {
    guard let id = sender.person else { return sender }
    var sender = sender
    sender.name = try sender.name ?? person(id).name
    guard sender.position == nil else { return sender }
    let given = try db.numbers(
      """
      SELECT updated_at FROM help_requests WHERE who = \(-id) AND state <> 'closed' AND lat IS NOT NULL
      UNION ALL SELECT at FROM check_ins WHERE who = \(-id) AND lat IS NOT NULL AND alert_id = \(alert ?? 0)
      """)
    sender.position = try latestPosition(
      among: sender.device.map { [$0] } ?? devices(of: id).map(\.id),
      after: max(now - 3600, Instant(stored: given.max() ?? 0)))
    return sender
  }

  /// The actor who asked.
  func author(ofRollCall alert: Int64) throws -> String {
    guard let author = try db.first("SELECT author FROM roll_calls WHERE alert_id = \(alert)", { $0.text(0) }) else {
      throw Problem.notFound("check-in")
    }
    return author
  }

  func checkAsked(device: Int64?, person: Int64?, by alert: Int64) throws {
    _ = try author(ofRollCall: alert)
    guard try isRecipient(device: device, person: person, of: self.alert(alert)) else {
      throw Problem.notFound("check-in")
    }
  }

  /// - Returns: Whether it is the sender's first answer, and what became of it if it asks for help.
  func checkIn(_ status: Safety, from given: Sender, to alert: Int64, isListed: Bool) throws -> (
    isNew: Bool, help: HelpReceipt?
  ) {
    try checkAsked(device: given.device, person: given.person, by: alert)
    let sender = try completed(given, answering: alert)
    if let person = sender.person {
      try db.run("DELETE FROM check_ins WHERE who \(in: devices(of: person).map(\.id)) AND alert_id = \(alert)")
    }
    let before = try db.first(
      "SELECT status FROM check_ins WHERE who = \(sender.who) AND alert_id = \(alert) {for update}"
    ) { $0.text(0) }
    try db.run(
      """
      INSERT INTO check_ins (alert_id, who, status, name, lat, lon, at, is_listed, photo, folded)
      VALUES (\(alert), \(sender.who), \(status), \(sender.name), \(sender.position?.lat), \(sender.position?.lon), \(now),
        \(isListed), \(sender.photo), \(sender.name?.folded))
      ON CONFLICT (who, alert_id) DO UPDATE SET status = excluded.status, at = excluded.at, is_listed = excluded.is_listed,
        name = COALESCE(excluded.name, check_ins.name), lat = COALESCE(excluded.lat, check_ins.lat),
        lon = COALESCE(excluded.lon, check_ins.lon), photo = COALESCE(excluded.photo, check_ins.photo),
        folded = COALESCE(excluded.folded, check_ins.folded)
      """)
    let help = status == .help ? try askForHelp(sender, text: nil, alert: alert) : nil
    guard before != status.rawValue else { return (false, help) }
    if before == Safety.help.rawValue { try noteNowSafe(sender.who) }
    if let person = sender.person { try tellContacts(of: person, help: help) }
    return (before == nil, help)
  }

  /// - Parameter help: Nil if the person has answered that they are safe.
  private func tellContacts(of person: Int64, help: HelpReceipt?) throws {
    let contacts = try reachableContacts(of: person)
    guard !contacts.isEmpty else { return }
    let phrase = help.map { $0.called > 0 ? "check_in.help" : "check_in.help_unheard" } ?? "check_in.safe"
    let values = try installation.emergencyPhraseValues.merging(["name": self.person(person).name]) { $1 }
    let alert = try tell(contacts, help == nil ? .high : .urgent, Content(phrase: phrase, kind: "check_in", values))
    if help != nil { try mailThoseWithoutDevice(alert, among: contacts) }
  }

  func answers(where condition: SQL, withPositions: Bool) throws -> [Listed] {
    try db.all("SELECT id, status, name, at, lat, lon, \(Self.hasPhoto) FROM check_ins WHERE \(condition)") { row in
      let view: JSON = [
        "id": ids.text(.checkIn, row.int64(0)), "status": row.text(1), "name": row.optional(2, row.text),
        "time": row.instant(3), "location": withPositions ? row.location(4) : nil,
        "photo": withPositions && row.bool(6),
      ]
      return (row.int64(0), view)
    }
  }

  static let hasPhoto: SQL =
    "CASE WHEN photo IS NOT NULL OR EXISTS (SELECT 1 FROM photos WHERE person_id = -who) THEN 1 ELSE 0 END"

  /// The photo that came with a row of `table`, or else the person's own.
  func photo(in table: SQL, _ id: Int64) throws -> Bytes? {
    try db.first(
      "SELECT COALESCE(photo, (SELECT content FROM photos WHERE person_id = -who)) FROM \(table) WHERE id = \(id)"
    ) {
      $0.optional(0, $0.bytes)
    } ?? nil
  }

  /// Counts each person once, and each device that is nobody's. `silentPeople` are those of the silent who have an account.
  func roll(of alert: Int64) throws -> (counts: JSON, silentPeople: [Int64]) {
    var (answered, help) = (Set<Int64>(), 0)
    try db.each("SELECT who, status FROM check_ins WHERE alert_id = \(alert)") {
      answered.insert($0.int64(0))
      if $0.text(1) == Safety.help.rawValue { help += 1 }
    }
    var (people, strangers) = (Set(try db.numbers("SELECT person_id FROM person_alerts WHERE alert_id = \(alert)")), 0)
    let revisions = try db.numbers("SELECT id FROM revisions WHERE alert_id = \(alert)")
    for start in stride(from: 0, through: try db.number("SELECT MAX(id) FROM devices") ?? 0, by: 50_000) {
      var devices = Set<Int64>()
      for revision in revisions {
        devices.formUnion(try entries(of: revision, in: start...start + 49_999).lazy.map(\.device))
      }
      guard !devices.isEmpty else { continue }
      devices.subtract(answered)
      try db.each(
        "SELECT id, person_id FROM devices WHERE id BETWEEN \(start) AND \(start + 49_999) AND person_id IS NOT NULL"
      ) {
        if devices.remove($0.int64(0)) != nil { people.insert($0.int64(1)) }
      }
      strangers += devices.count
    }
    let silent = people.filter { !answered.contains(-$0) }.sorted()
    return (["safe": answered.count - help, "help": help, "silent": strangers + silent.count], silent)
  }
}

extension Row {
  /// From a column of latitude and the next.
  func location(_ column: Int) -> JSON? { isNull(column) ? nil : ["lat": double(column), "lon": double(column + 1)] }
}
