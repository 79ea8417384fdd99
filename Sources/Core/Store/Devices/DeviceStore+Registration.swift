import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinSupport

extension DeviceStore {
  /// Who stands behind a registration.
  package enum Registrant: Sendable {
    case admin
    /// The backend of the device's app.
    case backend
    /// Anyone else. Open registration holds at most `limit` devices.
    case stranger(limit: Int)

    var isAdmin: Bool {
      if case .admin = self { true } else { false }
    }

    var isStranger: Bool {
      if case .stranger = self { true } else { false }
    }
  }

  package struct Registered: Sendable {
    package let id: Device.ID
    package let isNew: Bool
    /// Nil if the device keeps the one that it has.
    package let secret: String?
  }

  /// Adds a device, makes a known token active again, or gives the holder its new token.
  /// - Parameters:
  ///   - holder: The device whose secret came with the request.
  ///   - ownership: Whose it is, by a session or by the word of someone who may speak for them.
  @discardableResult package func register(
    _ wanted: Registration, by registrant: Registrant, holder: Device.ID? = nil, ownership: DeviceOwnership? = nil
  ) throws -> Registered {
    if let known = try lockDevice(withTokenOf: wanted) {
      return try registerAgain(known, as: wanted, by: registrant, holder: holder, ownership: ownership)
    }
    if let holder, try followNewToken(of: holder, to: wanted) {
      return try registerAgain(holder, as: wanted, by: registrant, holder: holder, ownership: ownership)
    }
    if case .stranger(let limit) = registrant { try countOpenRegistration(upTo: limit) }
    let id = try insert(wanted, isStranger: registrant.isStranger)
    try transaction.topics.set(wanted.topics ?? [], of: id, asAdmin: registrant.isAdmin)
    if let ownership { try transaction.ownership.tie(id, to: ownership) }
    let secret = try issueSecret(for: id)
    if let fix = wanted.location { try transaction.positions.report([fix], from: id) }
    return Registered(id: id, isNew: true, secret: secret)
  }

  /// A provider may give an installation a new token. It stays the same device, with its person, topics and position.
  /// - Returns: False if the registration is for another app or platform, and so for another device.
  private func followNewToken(of id: Device.ID, to wanted: Registration) throws -> Bool {
    try lock(id)
    guard try wanted.couldRenew(get(id)) else { return false }
    try readdress(id, to: wanted)
    return true
  }

  private func registerAgain(
    _ id: Device.ID, as wanted: Registration, by registrant: Registrant, holder: Device.ID?, ownership: DeviceOwnership?
  ) throws -> Registered {
    let owner = try get(id).presumedPerson
    let isWithSameHolder = holder == id || (owner != nil && owner == ownership?.person)
    if !isWithSameHolder {
      guard owner == nil else { throw Self.tied }
      guard try registrant.isAdmin || !transaction.topics.isInRestrictedTopic(id) else { throw Self.restricted }
      try forgetHolder(of: id)
    }
    if let ownership { try transaction.ownership.tie(id, to: ownership) }
    try sql.run(
      """
      UPDATE devices SET state = \(Device.State.active), channel_id = \(wanted.channel.id), registered_at = \(now),
        language = COALESCE(\(wanted.language), language) WHERE id = \(id)
      """)
    if let topics = wanted.topics { try transaction.topics.set(topics, of: id, asAdmin: registrant.isAdmin) }
    let secret = holder == id ? nil : try issueSecret(for: id)
    if let fix = wanted.location { try transaction.positions.report([fix], from: id) }
    try transaction.positions.refresh(id)
    return Registered(id: id, isNew: false, secret: secret)
  }

  /// For an app that takes no secret. A known device only becomes active again, and stays with whoever has its secret.
  package func registerWithoutSecret(_ wanted: Registration, by registrant: Registrant) throws {
    guard let id = try lockDevice(withTokenOf: wanted) else {
      try register(wanted, by: registrant)
      return
    }
    guard try get(id).presumedPerson == nil else { throw Self.tied }
    // Another environment would silence the device.
    let channel: SQL = try transaction.topics.isInRestrictedTopic(id) ? "channel_id" : "\(wanted.channel.id)"
    // A device with any secret at all counts as having registered by itself.
    try sql.run(
      """
      UPDATE devices SET state = \(Device.State.active), channel_id = \(channel), registered_at = \(now),
        secret_hash = COALESCE(secret_hash, \(sha256(.random(32)))) WHERE id = \(id)
      """)
    try transaction.positions.refresh(id)
  }

  private static let tied = Problem.conflict(
    "That `token` belongs to a person. Send the device's secret or their session.", code: "device_tied")
  private static let restricted = Problem.conflict(
    "That `token` is in a restricted topic. Send the device's secret, or ask an admin.", code: "device_tied")

  private func countOpenRegistration(upTo limit: Int) throws {
    let counted = try sql.run(
      "UPDATE counters SET value = value + 1 WHERE name = 'open_registrations' AND value < \(limit)")
    guard counted == 1 else {
      throw Problem.forbidden(
        "Open registration is full. The operator can raise `registration.max_devices`.", code: "registration_full")
    }
  }

  /// Adds a device without a secret. A known one keeps its secret, state and environment, and gains the topics.
  /// One that only a publisher had named becomes what the import says.
  @discardableResult package func importDevice(_ wanted: Registration) throws -> Device.ID {
    let known = try lockDevice(withTokenOf: wanted)
    let id = try known ?? insert(wanted, isStranger: false)
    if known != nil {
      try sql.run("UPDATE devices SET state = \(wanted.state) WHERE id = \(id) AND state = \(Device.State.direct)")
    }
    if known != nil, let language = wanted.language {
      try sql.run("UPDATE devices SET language = \(language) WHERE id = \(id) AND language IS NULL")
    }
    try transaction.topics.add(wanted.topics ?? [], to: id)
    try transaction.positions.place(id, at: wanted.location)
    return id
  }

  /// What a request asks of a device.
  package struct Edit: Sendable {
    package var language = Change<String>.keep
    /// Nil keeps them.
    package var topics: [String]?
    /// A new token or channel, which also makes the device active. Only those two of its members count.
    package var address: Registration?

    package init() {}
  }

  /// The caller holds the device's `lock`, since it has read the device to complete `edit.address`.
  package func apply(_ edit: Edit, to id: Device.ID, asAdmin: Bool) throws {
    if case .set(let language) = edit.language {
      try sql.run("UPDATE devices SET language = \(language) WHERE id = \(id)")
    }
    if let topics = edit.topics { try transaction.topics.set(topics, of: id, asAdmin: asAdmin) }
    if let address = edit.address { try readdress(id, to: address) }
    try transaction.positions.refresh(id)
  }

  private func readdress(_ id: Device.ID, to wanted: Registration) throws {
    if let holder = try lockDevice(withTokenOf: wanted), holder != id {
      throw Problem.conflict(
        "`token` belongs to another device. Register it again to take that one over.", code: "token_taken")
    }
    try sql.run(
      """
      UPDATE devices SET token = \(wanted.token), channel_id = \(wanted.channel.id), state = \(Device.State.active),
        registered_at = \(now) WHERE id = \(id)
      """)
  }

  /// The device that has the token, in whichever environment of the same app and platform.
  func lockDevice(withTokenOf wanted: Registration) throws -> Device.ID? {
    guard let token = wanted.token else { return nil }
    let known = try sql.all("SELECT id, channel_id FROM devices WHERE token = \(token) {for update}") { row in
      try Recipient(device: row["id"], channel: row["channel_id"])
    }
    return known.first { installation.siblings(of: wanted.channel).contains($0.channel) }?.device
  }

  func insert(_ wanted: Registration, isStranger: Bool) throws -> Device.ID {
    try sql.insert(
      """
      INSERT INTO devices (channel_id, state, token, language, registered_at, is_stranger)
      VALUES (\(wanted.channel.id), \(wanted.state), \(wanted.token), \(wanted.language), \(now), \(isStranger))
      """, as: Device.self)
  }
}
