import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var devices: DeviceStore { DeviceStore(transaction: self) }
}

package struct DeviceStore: TransactionScoped {
  private static let secretPrefix = "tsd_"
  private static let secretRandomBytes = 20

  package let transaction: AppTransaction

  // MARK: Reading

  package func find(_ id: Device.ID) throws -> Device? {
    try select("d.id = \(id)").first
  }

  package func get(_ id: Device.ID) throws -> Device {
    guard let device = try find(id) else { throw Problem.notFound("device") }
    return device
  }

  /// In order of id.
  package func all(of person: Person.ID) throws -> [Device] {
    try select("d.person_id = \(person) ORDER BY d.id")
  }

  /// The devices whose tie to a person waits to be confirmed, in order of id.
  package func unconfirmed(of person: Person.ID) throws -> [Device] {
    try select("d.unconfirmed_for = \(person) ORDER BY d.id")
  }

  /// In order of id.
  package func list(after: Device.ID, limit: Int) throws -> [Device] {
    try select("d.id > \(after) ORDER BY d.id LIMIT \(limit)")
  }

  /// Newest first. `search` is a device's id, a whole token or a topic.
  package func list(matching search: String, before: Device.ID, limit: Int) throws -> [Device] {
    let match = try condition(matching: search, before: before, limit: limit)
    return try select("\(match) AND d.id < \(before) ORDER BY d.id DESC LIMIT \(limit)")
  }

  /// The apps that have active devices on a channel that is not in the configuration. No alert targets those devices.
  func abandonedApps() throws -> [String] {
    try sql.values(
      """
      SELECT DISTINCT app FROM channels WHERE id NOT IN \(list: installation.channels.map(\.id))
      AND EXISTS (SELECT 1 FROM devices WHERE channel_id = channels.id AND state = \(Device.State.active))
      """)
  }

  private func condition(matching search: String, before: Device.ID, limit: Int) throws -> SQL {
    guard !search.isEmpty else { return "1 = 1" }
    if let id = ids.parse(search, as: Device.self) { return "d.id = \(id)" }
    let tokens = installation.channels.compactMap { channel in
      try? installation.addressFormat(of: channel.platform)?.read(Field(search.json), for: channel)
    }
    let hasToken: SQL = "d.token IN \(list: Array(Set(tokens + [search.bytes])))"
    if try sql.exists("SELECT 1 FROM devices d WHERE \(hasToken)") { return hasToken }
    return """
      d.id IN (SELECT device_id FROM device_topics WHERE topic = \(search) AND device_id < \(before)
        ORDER BY device_id DESC LIMIT \(limit))
      """
  }

  func select(_ condition: SQL) throws -> [Device] {
    try sql.all(
      """
      SELECT d.id, c.app, c.platform, c.environment, d.state, d.language, d.token, d.registered_at, d.private_from,
        d.person_id, d.unconfirmed_for
      FROM devices d JOIN channels c ON c.id = d.channel_id WHERE \(condition)
      """
    ) { row in
      var device = try Device(
        id: row["id"], app: row["app"], platform: row["platform"], environment: row["environment"],
        registeredAt: row["registered_at"])
      device.state = try row["state"]
      device.language = try row["language"]
      device.token = try row["token"]
      device.person = try row["person_id"]
      device.unconfirmedFor = try row["unconfirmed_for"]
      device.privateFrom = try row["private_from"]
      return device
    }
  }

  // MARK: Secrets

  package func find(withSecret secret: String) throws -> Device? {
    guard secret.hasPrefix(Self.secretPrefix) else { return nil }
    let publicID = secret.dropFirst(Self.secretPrefix.count).prefix(PublicIDs.length)
    guard let id = ids.parse(publicID, as: Device.self),
      let hash: Bytes = try sql.value("SELECT secret_hash FROM devices WHERE id = \(id)"),
      secretsMatch(hash, sha256(secret.bytes))
    else { return nil }
    return try find(id)
  }

  /// A secret starts with its device's id, so that no index of secrets is needed.
  func issueSecret(for id: Device.ID) throws -> String {
    let secret = Self.secretPrefix + ids.text(id) + Bytes.random(Self.secretRandomBytes).hex
    try sql.run("UPDATE devices SET secret_hash = \(sha256(secret.bytes)) WHERE id = \(id)")
    return secret
  }

  /// For a device that changes hands: its next holder learns nothing of where it was, or of its private alerts.
  func forgetHolder(of id: Device.ID) throws {
    try sql.run(
      "UPDATE devices SET \(DeviceOwnershipStore.forgetPrivateAlerts), last_person_id = NULL WHERE id = \(id)")
    try transaction.positions.forgetAll(of: id)
    try transaction.notify(DeviceChangedHands(device: id))
  }

  // MARK: Ending

  /// No other node changes the device until this transaction ends.
  package func lock(_ id: Device.ID) throws {
    try sql.run("SELECT 1 FROM devices WHERE id = \(id) {for update}")
  }

  package func remove(_ id: Device.ID) throws {
    try transaction.ownership.announceParting(where: "id = \(id)")
    guard let wasStranger: Bool = try sql.value("DELETE FROM devices WHERE id = \(id) RETURNING is_stranger") else {
      throw Problem.notFound("device")
    }
    if wasStranger { try sql.run("UPDATE counters SET value = value - 1 WHERE name = 'open_registrations'") }
  }

  /// Takes a provider's word that a token is dead, unless the device has registered since or has a new token. An import
  /// is no sign of life, so the time does not count for a device that never registered by itself.
  func retire(_ dead: Retirement) throws {
    // A direct token may be one of another push type, which a single ordinary push must not silence.
    let spared: Device.State = dead.state == .suspended ? .direct : dead.state
    let changed = try sql.run(
      """
      UPDATE devices SET state = \(dead.state) WHERE id = \(dead.device) AND token = \(dead.token) AND state <> \(dead.state)
      AND state <> \(spared) AND (registered_at <= \(dead.since) OR secret_hash IS NULL)
      """)
    if changed == 1, transaction.isObserved(DeviceRetired.self) {
      try transaction.notify(DeviceRetired(device: get(dead.device)))
    }
    try transaction.positions.refresh(dead.device)
  }
}
