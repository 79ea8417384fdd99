import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What a device, or a row of an import, says about itself.
package struct Registration: Sendable {
  package let channel: Channel
  package let token: Bytes?
  package let language: String?
  package let topics: [String]?
  /// Only an import says otherwise, so that an export comes back as it was.
  package var state = Device.State.active
  package var location: Fix?

  package static let fields = ["app", "platform", "token", "environment", "language", "topics"]

  package init(_ fields: Field, in installation: Installation, assuming usual: Platform? = nil) throws(Problem) {
    let platform = try (fields["platform"] == nil ? usual : nil).orElse(try fields.required("platform").choice())
    channel = try installation.channel(for: platform, in: fields)
    if platform == .tracker, let token = fields["token"] { throw token.refusal("must be left out for a tracker.") }
    switch platform {
    case .tracker: token = nil
    case .apns: token = try Token.apns(fields.required("token"))
    case .fcm: token = try Token.fcm(fields.required("token"))
    case .webpush:
      token = try Subscription(fields["token"].orElse(try fields.required("subscription")), allowing: channel.hosts)
        .token
    }
    language = try fields["language"].read(Language.tag)
    topics = try fields["topics"].read { field throws(Problem) in try Topic.names(field, mayBeEmpty: true) }
  }
}

extension Books {
  package struct Registered: Sendable {
    package let id: Int64
    package let isNew: Bool
    /// Nil if the device keeps the one it has.
    package let secret: String?
  }

  /// - Parameters:
  ///   - holder: The device whose secret came with the request.
  ///   - tie: Whose it is, by a session or a caretaker's or backend's word.
  ///   - strangerLimit: How many devices open registration may hold. Nil when an admin vouches for this one.
  package func register(_ wanted: Registration, holder: Int64?, tie: Tie?, strangerLimit: Int?) throws -> Registered {
    if let id = try owner(of: wanted.token, beside: wanted.channel) {
      let owner = try db.number("SELECT person_id FROM devices WHERE id = \(id)")
      guard owner == nil || holder == id || owner == tie?.person else {
        throw Problem.conflict(
          "That `token` belongs to a person. Send the device's secret or their session.", code: "device_tied")
      }
      if let tie { try self.tie(id, tie) }
      try db.run(
        """
        UPDATE devices SET state = 0, channel_id = \(wanted.channel.id), registered_at = \(now),
          language = COALESCE(\(wanted.language), language) WHERE id = \(id)
        """)
      if let topics = wanted.topics { try setTopics(topics, of: id, asAdmin: strangerLimit == nil) }
      let secret = holder == id ? nil : try issueSecret(for: id, keepsList: owner != nil)
      try report(wanted.location.map { [$0] } ?? [], from: id)
      try refreshPositions(of: id)
      return Registered(id: id, isNew: false, secret: secret)
    }
    if let strangerLimit {
      let counted = try db.run(
        "UPDATE counters SET value = value + 1 WHERE name = 'open_registrations' AND value < \(strangerLimit)")
      guard counted == 1 else {
        throw Problem.forbidden(
          "Open registration is full. The operator can raise `registration.max_devices`.", code: "registration_full")
      }
    }
    let id = try insert(wanted, isStranger: strangerLimit != nil)
    try setTopics(wanted.topics ?? [], of: id, asAdmin: strangerLimit == nil)
    if let tie { try self.tie(id, tie) }
    let secret = try issueSecret(for: id, keepsList: false)
    try report(wanted.location.map { [$0] } ?? [], from: id)
    return Registered(id: id, isNew: true, secret: secret)
  }

  /// Adds a device without a secret. A known one keeps its secret, state and environment, and gains the topics.
  @discardableResult package func importDevice(_ wanted: Registration) throws -> Int64 {
    guard let id = try owner(of: wanted.token, beside: wanted.channel) else {
      let id = try insert(wanted, isStranger: false)
      try addTopics(wanted.topics ?? [], to: id)
      try place(id, at: wanted.location)
      return id
    }
    if let language = wanted.language {
      try db.run("UPDATE devices SET language = \(language) WHERE id = \(id) AND language IS NULL")
    }
    try addTopics(wanted.topics ?? [], to: id)
    try place(id, at: wanted.location)
    return id
  }

  /// Applies a PATCH. `language: null` clears the language.
  package func change(_ id: Int64, by fields: Field, asAdmin: Bool) throws {
    try lockDevice(id)
    guard let device = try device(id) else { throw Problem.notFound("device") }
    if fields.json["language"] != nil {
      try db.run("UPDATE devices SET language = \(try fields["language"].read(Language.tag)) WHERE id = \(id)")
    }
    if let topics = fields["topics"] { try setTopics(Topic.names(topics, mayBeEmpty: true), of: id, asAdmin: asAdmin) }
    if fields["token"] ?? fields["subscription"] ?? fields["environment"] != nil { try readdress(device, by: fields) }
    try refreshPositions(of: id)
  }

  private func readdress(_ device: Device, by fields: Field) throws {
    let id = device.id
    let merged: JSON = [
      "app": device.app, "platform": device.platform,
      "token": (fields["token"] ?? fields["subscription"])?.json
        ?? device.token.map { Token.text($0, of: device.platform) }.json,
      "environment": fields["environment"]?.json ?? device.environment.json,
    ]
    let wanted = try Registration(Field(merged), in: installation)
    guard try owner(of: wanted.token, beside: wanted.channel) ?? id == id else {
      throw Problem.conflict(
        "`token` belongs to another device. Register it again to take that one over.", code: "token_taken")
    }
    try db.run(
      """
      UPDATE devices SET token = \(wanted.token), channel_id = \(wanted.channel.id), state = 0, registered_at = \(now)
      WHERE id = \(id)
      """)
  }

  private func owner(of token: Bytes?, beside channel: Channel) throws -> Int64? {
    guard let token else { return nil }
    let known = try db.all("SELECT id, channel_id FROM devices WHERE token = \(token) {for update}") {
      (id: $0.int64(0), channel: $0.int64(1))
    }
    return known.first { installation.siblings(of: channel).contains($0.channel) }?.id
  }

  private func insert(_ wanted: Registration, isStranger: Bool) throws -> Int64 {
    try db.insert(
      """
      INSERT INTO devices (channel_id, state, token, language, registered_at, is_stranger)
      VALUES (\(wanted.channel.id), \(wanted.state), \(wanted.token), \(wanted.language), \(now), \(isStranger))
      """)
  }
}
