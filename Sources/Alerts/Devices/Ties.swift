import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// Whose a device is.
package struct Tie: Sendable {
  package let person: Int64
  /// The session whose sign-out unties it. Nil if a caretaker or a backend tied it.
  package let session: Int64?

  package init(person: Int64, session: Int64? = nil) { (self.person, self.session) = (person, session) }
}

extension Books {
  /// Whatever private was sent to the device before is not for its next user.
  static let forgetPrivate: SQL = "private_from = (SELECT COALESCE(MAX(id), 0) FROM revisions)"

  package func tie(_ device: Int64, _ tie: Tie) throws {
    // With the locks, a deletion, a sign-out or a password reset on another node comes before this tie or undoes it.
    guard try db.number("SELECT id FROM people WHERE id = \(tie.person) {for share}") != nil else {
      throw Problem.notFound("person")
    }
    if let session = tie.session, try db.number("SELECT id FROM sessions WHERE id = \(session) {for share}") == nil {
      throw Problem(status: 401, code: "unauthenticated", "The session has ended. Sign in again.")
    }
    try lockDevice(device)
    try untie(where: "id = \(device) AND person_id <> \(tie.person)")
    guard
      try db.number("SELECT COUNT(*) FROM devices WHERE person_id = \(tie.person) AND id <> \(device) AND state = 0")
        ?? 0 < 50
    else {
      throw Problem.conflict("A person may have 50 devices. Untie one.", code: "too_many_devices")
    }
    // A tie that no session made is not undone by the sign-out of a later one.
    try db.run(
      """
      UPDATE devices SET session_id = CASE WHEN person_id IS NOT NULL AND session_id IS NULL THEN 0 ELSE \(tie.session ?? 0) END,
        person_id = \(tie.person) WHERE id = \(device)
      """)
    try db.run("UPDATE devices SET session_id = NULL WHERE id = \(device) AND session_id = 0")
  }

  @discardableResult package func untie(where condition: SQL) throws -> Int {
    try db.run(
      "UPDATE devices SET person_id = NULL, session_id = NULL, \(Self.forgetPrivate) WHERE person_id IS NOT NULL AND \(condition)"
    )
  }

  package func devices(of person: Int64) throws -> [Device] {
    try db.all("\(Device.selection) WHERE d.person_id = \(person) ORDER BY d.id", Device.init)
  }

  /// A condition that holds if the person with that id has a device that a push can reach.
  package func hasWorkingDevice(_ person: SQL) -> SQL {
    let channels = pushChannels().filter { !installation.outages.isFailing(channel: $0) }
    return "EXISTS (SELECT 1 FROM devices WHERE person_id = \(person) AND state = 0 AND channel_id \(in: channels))"
  }

  package func peopleWithWorkingDevice(among people: [Int64]) throws -> Set<Int64> {
    Set(try db.numbers("SELECT id FROM people p WHERE id \(in: people) AND \(hasWorkingDevice("p.id"))"))
  }
}
