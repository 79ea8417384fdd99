import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinSupport

package struct Device: Sendable {
  /// The values are stored.
  package enum State: Int, CaseIterable, Sendable, SQLBindable {
    case active = 0
    /// The provider did not know the token, which a wrong environment also causes.
    case suspended = 1
    /// The app was removed.
    case gone = 2
  }

  package let id: Int64
  package let app: String
  package let platform: Platform
  package let environment: Environment
  package let state: State
  package let language: String?
  package let token: Bytes?
  package let registeredAt: Instant
  package let person: Int64?
  let secretHash: Bytes?
  /// Private alerts up to this revision were meant for an earlier holder of the token.
  let privateFrom: Int64

  static let selection: SQL = """
    SELECT d.id, c.app, c.platform, c.environment, d.state, d.language, d.token, d.registered_at, d.secret_hash,
      d.private_from, d.person_id FROM devices d JOIN channels c ON c.id = d.channel_id
    """

  init(_ row: Row) throws {
    (id, app, platform, environment) = try (row.int64(0), row.text(1), row.choice(2), row.choice(3))
    (state, language) = (State(rawValue: row.int(4)) ?? .suspended, row.optional(5, row.text))
    (token, registeredAt) = (row.optional(6, row.bytes), row.instant(7))
    (secretHash, privateFrom, person) = (row.optional(8, row.bytes), row.int64(9), row.optional(10, row.int64))
  }
}

extension Books {
  private static let secretPrefix = "tsd_"

  package func device(_ id: Int64) throws -> Device? {
    try db.first("\(Device.selection) WHERE d.id = \(id)", Device.init)
  }

  /// No other node changes the device until this transaction ends.
  func lockDevice(_ id: Int64) throws {
    try db.run("SELECT 1 FROM devices WHERE id = \(id) {for update}")
  }

  package func devices(after: Int64, limit: Int) throws -> [Device] {
    try db.all("\(Device.selection) WHERE d.id > \(after) ORDER BY d.id LIMIT \(limit)", Device.init)
  }

  package func topics(of devices: ClosedRange<Int64>) throws -> [Int64: [String]] {
    var topics: [Int64: [String]] = [:]
    try db.each(
      "SELECT device_id, topic FROM device_topics WHERE device_id BETWEEN \(devices.lowerBound) AND \(devices.upperBound)"
    ) { topics[$0.int64(0), default: []].append($0.text(1)) }
    return topics.mapValues { $0.sorted() }
  }

  /// The device as the API shows it: never its token or its position.
  package func view(of device: Device) throws -> JSON {
    [
      "id": ids.text(.device, device.id), "app": device.app, "platform": device.platform,
      "environment": device.environment, "language": device.language,
      "topics": try topics(of: device.id...device.id)[device.id] ?? [], "state": "\(device.state)",
      "registered_at": device.registeredAt, "person": device.person.map { ids.text(.person, $0) },
    ]
  }

  /// A secret starts with its device's id, so that no index of secrets is needed.
  func issueSecret(for id: Int64, keepsList: Bool) throws -> String {
    let secret = Self.secretPrefix + ids.text(.device, id) + Bytes.random(20).hex
    try db.run(
      "UPDATE devices SET secret_hash = \(sha256(secret.bytes)) \(keepsList ? "" : ", \(Self.forgetPrivate)" as SQL) WHERE id = \(id)"
    )
    return secret
  }

  package func device(withSecret secret: String) throws -> Device? {
    guard secret.hasPrefix(Self.secretPrefix),
      let id = ids.row(.device, secret.dropFirst(Self.secretPrefix.count).prefix(32)), let device = try device(id),
      let hash = device.secretHash, secretsMatch(hash, sha256(secret.bytes))
    else { return nil }
    return device
  }

  package func removeDevice(_ id: Int64) throws {
    let wasStranger = try db.number("DELETE FROM devices WHERE id = \(id) RETURNING is_stranger")
    guard let wasStranger else { throw Problem.notFound("device") }
    try db.run("UPDATE counters SET value = value - \(wasStranger) WHERE name = 'open_registrations'")
  }

  /// Takes a provider's word that a token is dead, unless the device was registered after `since` or has a new token.
  ///
  /// An import is no sign of life, so the time does not count for a device that never registered by itself.
  package func retire(_ id: Int64, token: Bytes, as state: Device.State, since: Instant) throws {
    let changed = try db.run(
      """
      UPDATE devices SET state = \(state) WHERE id = \(id) AND token = \(token) AND state <> \(state)
      AND (registered_at <= \(since) OR secret_hash IS NULL)
      """)
    if changed == 1, !installation.listeners.isEmpty, let device = try device(id) {
      try announce(.dead, about: nil, ["device": view(of: device), "token": Token.text(token, of: device.platform)])
    }
    try refreshPositions(of: id)
  }
}
