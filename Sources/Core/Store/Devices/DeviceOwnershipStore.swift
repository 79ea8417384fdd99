import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var ownership: DeviceOwnershipStore { DeviceOwnershipStore(transaction: self) }
}

/// Which device is whose.
package struct DeviceOwnershipStore: TransactionScoped {
  /// Active devices of one person.
  private static let deviceLimit = 50
  /// An assignment for `devices`. Whatever private was sent to the device before is not for its next user.
  static let forgetPrivateAlerts: SQL = "private_from = (SELECT COALESCE(MAX(id), 0) FROM revisions)"

  /// Stands in `tied_by` for a tie from before that was recorded.
  private static let unknownCaretaker = Person.ID.lowest
  private static let presumedPerson: SQL = "COALESCE(person_id, unconfirmed_for)"

  package let transaction: AppTransaction

  package func tie(_ device: Device.ID, to ownership: DeviceOwnership) throws {
    let person = ownership.person
    // With the locks, a deletion, a sign-out or a password reset on another node comes before this tie or undoes it.
    guard try sql.value("SELECT id FROM people WHERE id = \(person) {for share}", as: Person.ID.self) != nil else {
      throw Problem.notFound("person")
    }
    if let session = ownership.session,
      try sql.value("SELECT id FROM sessions WHERE id = \(session) {for share}", as: LoginSession.ID.self) == nil
    {
      throw Problem.sessionEnded
    }
    try transaction.devices.lock(device)
    let wasUnconfirmed = try transaction.devices.get(device).unconfirmedFor == person
    try untie(where: "id = \(device) AND \(Self.presumedPerson) <> \(person)")
    if try sql.exists("SELECT 1 FROM devices WHERE id = \(device) AND last_person_id <> \(person)") {
      try transaction.devices.forgetHolder(of: device)
    }
    let others = try sql.count(
      "SELECT COUNT(*) FROM devices WHERE person_id = \(person) AND id <> \(device) AND state = \(Device.State.active)")
    guard others < Self.deviceLimit else {
      throw Problem.conflict("A person may have \(Self.deviceLimit) devices. Untie one.", code: "too_many_devices")
    }
    // A tie that no session made is not undone by the sign-out of a later one.
    let isTiedWithoutSession: SQL = "person_id IS NOT NULL AND session_id IS NULL"
    try sql.run(
      """
      UPDATE devices SET person_id = \(person), session_id = \(ownership.session)
      WHERE id = \(device) AND NOT (\(isTiedWithoutSession))
      """)
    try sql.run(
      """
      UPDATE devices SET tied_by = \(ownership.caretaker), unconfirmed_for = NULL, last_person_id = NULL
      WHERE id = \(device)
      """)
    try followPerson(device)
    if wasUnconfirmed { try transaction.notify(TieConfirmed(device: device, person: person)) }
  }

  /// Gives a device the topics and the home of the person whose it is now, or takes those of its last person away.
  func followPerson(_ device: Device.ID) throws {
    try transaction.topics.inherit(by: device)
    let owner = try transaction.people.select("id = (SELECT person_id FROM devices WHERE id = \(device))").first
    try transaction.positions.setHome(owner?.roster.position, of: device)
    if owner?.roster.standing == .listed { try transaction.positions.refresh(device) }
  }

  /// - Parameter change: An `UPDATE` of `devices` that takes some from their person.
  /// - Returns: How many those are.
  private func release(by change: SQL) throws -> Int {
    let devices: [Device.ID] = try sql.values("\(change) RETURNING id")
    for device in devices { try followPerson(device) }
    return devices.count
  }

  /// The caretaker who has tied a device, if one has and that is known.
  package func caretaker(whoTied device: Device.ID) throws -> Person.ID? {
    try sql.value("SELECT tied_by FROM devices WHERE id = \(device) AND tied_by <> \(Self.unknownCaretaker)")
  }

  /// Makes the ties that a caretaker has made to a person wait to be confirmed, and those that they may have made.
  /// - Returns: How many there are.
  package func suspendTies(to person: Person.ID, madeBy caretaker: Person.ID) throws -> Int {
    try release(
      by: """
        UPDATE devices SET unconfirmed_for = person_id, person_id = NULL, session_id = NULL, \(Self.forgetPrivateAlerts)
        WHERE person_id = \(person) AND tied_by IN (\(caretaker), \(Self.unknownCaretaker))
        """)
  }

  /// Unties all of a person's devices, whoever tied them.
  package func untieAll(from person: Person.ID) throws {
    try untie(where: "person_id = \(person)")
    try untie(where: "unconfirmed_for = \(person)")
  }

  /// Unties a device, whoever's it is.
  package func untie(_ device: Device.ID) throws {
    try untie(where: "id = \(device)")
  }

  /// - Parameter onlyIfTiedForThem: Leaves a device that the person has tied with a session of their own.
  /// - Returns: False if nothing was untied.
  package func untie(_ device: Device.ID, from person: Person.ID, onlyIfTiedForThem: Bool) throws -> Bool {
    let restriction: SQL = onlyIfTiedForThem ? "AND session_id IS NULL" : ""
    return try untie(where: "id = \(device) AND \(Self.presumedPerson) = \(person) \(restriction)") == 1
  }

  @discardableResult func untie(where condition: SQL) throws -> Int {
    try announceParting(where: condition)
    return try release(
      by: """
        UPDATE devices SET last_person_id = \(Self.presumedPerson), person_id = NULL, unconfirmed_for = NULL,
          session_id = NULL, tied_by = NULL, \(Self.forgetPrivateAlerts)
        WHERE \(Self.presumedPerson) IS NOT NULL AND \(condition)
        """)
  }

  /// Tells the observers of each device that is about to be taken from its person.
  func announceParting(where condition: SQL) throws {
    let tied: [Device.ID] = try sql.values(
      "SELECT id FROM devices WHERE \(Self.presumedPerson) IS NOT NULL AND \(condition)")
    for device in try tied.compactMap(transaction.devices.find) {
      guard let person = device.presumedPerson else { continue }
      try transaction.notify(
        DeviceLeftPerson(device: device.id, person: person, isTracker: device.platform == .tracker))
    }
  }

  /// The people behind those of some devices that are anyone's.
  package func owners(of devices: [Device.ID]) throws -> [Device.ID: Person.ID] {
    var owners: [Device.ID: Person.ID] = [:]
    let wanted = Set(devices)
    try sql.each("SELECT id, person_id FROM devices WHERE id \(around: wanted.sorted()) AND person_id IS NOT NULL") {
      row in
      let device: Device.ID = try row["id"]
      if wanted.contains(device) { owners[device] = try row["person_id"] }
    }
    return owners
  }

  /// A condition on `devices`. One that waits to be confirmed gets only public alerts, and the answers to its own calls
  /// for help.
  func isConfirmedUnlessPublic(_ alert: Alert.ID) -> SQL {
    "(unconfirmed_for IS NULL OR (SELECT is_public + is_personal FROM alerts WHERE id = \(alert)) > 0)"
  }

  /// A condition on `devices`, for an alert to people. It holds if the device's person is among them, or if the alert is
  /// not personal and the device has not changed hands since `revision`.
  func isStillEntitled(to alert: Alert.ID, since revision: Revision.ID) -> SQL {
    """
    (person_id IN (SELECT person_id FROM person_alerts WHERE alert_id = \(alert))
      OR private_from < \(revision) AND (SELECT is_personal FROM alerts WHERE id = \(alert)) = 0)
    """
  }
}
