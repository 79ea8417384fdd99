import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var positions: PositionStore { PositionStore(transaction: self) }
}

/// Each device's latest fix, and the spots that it watches.
///
/// Slot 0 is the fix, and the others are spots, which never grow old. One of them is where a roster says that the
/// device's person lives or works. Each row repeats its device's channel, or 0 while the device is not active, so that
/// an area is listed from the index alone.
package struct PositionStore: TransactionScoped {
  package static let spotLimit = 5
  /// Metres. A fix that is vaguer counts as this vague.
  package static let worstAccuracy = 5000.0
  /// Metres. Vaguer fixes are indexed apart, so that only those few are searched for with a wide margin.
  static let goodAccuracy = 100.0
  /// Set in the cell of a vague fix, above the bits of every cell's number.
  static let vagueCellBit: Int64 = 1 << 48
  /// Seconds after which a fix no longer says where the device is.
  private static let lifetime = 86400.0
  private static let fixSlot = 0
  private static let homeSlot = 100
  private static let activeChannel: SQL = "CASE WHEN state = 0 THEN devices.channel_id ELSE 0 END"

  package let transaction: AppTransaction

  var freshSince: Instant { now - Self.lifetime }

  /// Tells the observers of a device's fixes. It keeps the newest, unless a newer one is known, and sends the device the
  /// live alerts that it walked into.
  package func report(_ reported: [Fix], from device: Device.ID) throws {
    guard !reported.isEmpty else { return }
    let inOrder = reported.sorted { $0.claimedTime < $1.claimedTime }
    let moved = try sql.first("SELECT person_id, unconfirmed_for FROM devices WHERE id = \(device)") { row in
      try DeviceMoved(device: device, person: row["person_id"], unconfirmedFor: row["unconfirmed_for"], fixes: inOrder)
    }
    guard let moved else { return }
    try transaction.notify(moved)
    let fixes = inOrder.filter { !$0.isNoise }
    guard let newest = fixes.last, try put(newest, slot: Self.fixSlot, of: device), newest.time > freshSince else {
      return
    }
    try transaction.liveAreas.join(device, at: fixes)
  }

  /// For an imported position, which says nothing of what a person does, and so reaches no observer.
  func place(_ device: Device.ID, at fix: Fix?) throws {
    guard let fix, !fix.isNoise, try put(fix, slot: Self.fixSlot, of: device) else { return }
    try transaction.liveAreas.join(device, at: [fix])
  }

  package func setSpots(_ spots: [Coordinate], of device: Device.ID) throws {
    try transaction.devices.lock(device)
    try sql.run(
      "DELETE FROM positions WHERE device_id = \(device) AND slot > \(Self.fixSlot) AND slot < \(Self.homeSlot)")
    for (slot, spot) in zip((Self.fixSlot + 1)..., spots) {
      _ = try put(Fix(spot, time: Instant(milliseconds: .max)), slot: slot, of: device)
      try transaction.liveAreas.join(device, at: [Fix(spot, time: now)])
    }
  }

  /// It does not send the device the live alerts there. `refresh` does.
  func setHome(_ home: Coordinate?, of device: Device.ID) throws {
    try sql.run("DELETE FROM positions WHERE device_id = \(device) AND slot = \(Self.homeSlot)")
    guard let home else { return }
    _ = try put(Fix(home, time: Instant(milliseconds: .max)), slot: Self.homeSlot, of: device)
  }

  package func forgetFix(of device: Device.ID) throws {
    try sql.run("DELETE FROM positions WHERE device_id = \(device) AND slot = \(Self.fixSlot)")
  }

  func forgetAll(of device: Device.ID) throws {
    try sql.run("DELETE FROM positions WHERE device_id = \(device)")
  }

  package struct StoredPosition: Sendable {
    package let isSpot: Bool
    package let point: Coordinate
  }

  /// Only for the export of the device's own person.
  package func all(of device: Device.ID) throws -> [StoredPosition] {
    var positions: [StoredPosition] = []
    try sql.each("SELECT slot, lat, lon FROM positions WHERE device_id = \(device) ORDER BY slot") { row in
      guard let point = try row.coordinateIfValid() else { return }
      positions.append(StoredPosition(isSpot: try row["slot"] != Self.fixSlot, point: point))
    }
    return positions
  }

  /// Only for what the devices' own person chooses to send.
  package func latest(among devices: [Device.ID], after time: Instant) throws -> Coordinate? {
    let points = try sql.all(
      """
      SELECT lat, lon FROM positions WHERE device_id \(in: devices) AND slot = \(Self.fixSlot) AND at > \(time)
      ORDER BY at DESC
      """
    ) { try $0.coordinateIfValid() }
    return points.lazy.compactMap { $0 }.first
  }

  /// Follows a change of a device's state, channel or topics, which may bring it into a live alert's audience.
  func refresh(_ device: Device.ID) throws {
    var fixes: [Fix] = []
    try sql.each(
      """
      UPDATE positions SET channel_id = (SELECT \(Self.activeChannel) FROM devices WHERE id = \(device))
      WHERE device_id = \(device) RETURNING \(IndexedPosition.columns), at
      """
    ) { row in
      let time: Instant = try row["at"]
      guard let position = try IndexedPosition(row), time > freshSince, position.recipient.channel != .lowest else {
        return
      }
      fixes.append(Fix(position.point, accuracy: position.accuracy, time: now))
    }
    for fix in fixes {
      try transaction.liveAreas.join(device, at: [fix])
    }
  }

  /// - Returns: False if a newer position is stored.
  private func put(_ fix: Fix, slot: Int, of device: Device.ID) throws -> Bool {
    let point = fix.position
    let accuracy = min(fix.accuracy, Self.worstAccuracy)
    let millimetres = Int64(accuracy * 1000)
    let cell = Cell.number(of: point) | (accuracy > Self.goodAccuracy ? Self.vagueCellBit : 0)
    let changed = try sql.run(
      """
      INSERT INTO positions SELECT id, \(slot), \(cell), \(Self.activeChannel), \(point.lat), \(point.lon), \(millimetres),
        \(fix.time) FROM devices WHERE id = \(device)
      ON CONFLICT (device_id, slot) DO UPDATE SET cell = excluded.cell, lat = excluded.lat, lon = excluded.lon,
        accuracy = excluded.accuracy, at = excluded.at WHERE excluded.at >= positions.at
      """)
    return changed == 1
  }
}
