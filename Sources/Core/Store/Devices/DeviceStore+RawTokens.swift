import TocsinDatabase
import TocsinModel
import TocsinSupport

/// The devices behind the tokens that publishers send to.
extension DeviceStore {
  /// A condition on `devices`: nobody but publishers has ever said anything of the device.
  private static let isKnownOnlyByToken: SQL = """
    secret_hash IS NULL AND person_id IS NULL AND unconfirmed_for IS NULL
    AND NOT EXISTS (SELECT 1 FROM device_topics WHERE device_id = devices.id)
    """

  /// Finds the token's device, or adds one. A publisher can change nothing of a device that has registered, or that has
  /// a person or a topic.
  func device(for token: RawToken) throws -> Device.ID {
    let wanted = token.registration
    guard let id = try lockDevice(withTokenOf: wanted) else { return try insert(wanted, isStranger: false) }
    var hasMoved = false
    if token.namesEnvironment {
      hasMoved = try change(id, by: "channel_id = \(wanted.channel.id)", if: "channel_id <> \(wanted.channel.id)")
    }
    // The wrong environment or the wrong push type is what may have had it suspended.
    if hasMoved || wanted.state == .direct {
      try change(id, by: "state = \(wanted.state)", if: "state = \(Device.State.suspended)")
    }
    if hasMoved { try transaction.positions.refresh(id) }
    return id
  }

  /// The devices of those tokens that a provider has called dead.
  package func dead(among tokens: [RawToken]) throws -> [Device] {
    let wanted = Dictionary(grouping: tokens.map(\.registration), by: \.token)
    return try wanted.keys.compactMap { $0 }.chunks(of: Self.tokensAtOnce).flatMap { part in
      let isDead: SQL = "d.state IN (\(Device.State.suspended), \(Device.State.gone))"
      return try select("d.token IN \(list: Array(part)) AND \(isDead)").filter { device in
        wanted[device.token]?.contains { $0.couldRenew(device) } == true
      }
    }
  }

  @discardableResult private func change(_ id: Device.ID, by assignment: SQL, if condition: SQL) throws -> Bool {
    try sql.run("UPDATE devices SET \(assignment) WHERE id = \(id) AND \(condition) AND \(Self.isKnownOnlyByToken)")
      == 1
  }
}
