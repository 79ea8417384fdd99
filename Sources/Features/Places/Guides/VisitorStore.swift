import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var visitors: VisitorStore { VisitorStore(transaction: self) }
}

/// The devices that want to hear of guides nearby, and the places that each has heard of lately.
struct VisitorStore: TransactionScoped {
  /// Seconds for which a device is not told of the same place again.
  private static let visitMemory = 86400.0
  private static let visitsInSlice = 500

  let transaction: AppTransaction

  func optIn(_ device: Device.ID, at level: GuideLevel) throws {
    try sql.run(
      "INSERT INTO visitors VALUES (\(device), \(level)) ON CONFLICT (device_id) DO UPDATE SET level = excluded.level")
  }

  func optOut(_ device: Device.ID) throws {
    try sql.run("DELETE FROM visitors WHERE device_id = \(device)")
  }

  /// Nil for a device that has not opted in. No other node tells it of a place until this transaction ends.
  func lockLevel(of device: Device.ID) throws -> GuideLevel? {
    try sql.value("SELECT level FROM visitors WHERE device_id = \(device) {for update}")
  }

  /// Those of `places` that the device has not heard of lately.
  func unvisited(among places: [Place.ID], by device: Device.ID) throws -> [Place.ID] {
    let visited: [Place.ID] = try sql.values(
      "SELECT place_id FROM visits WHERE device_id = \(device) AND place_id \(in: places) AND at > \(now - Self.visitMemory)"
    )
    return Array(Set(places).subtracting(visited))
  }

  func noteVisit(to place: Place.ID, by device: Device.ID) throws {
    try sql.run(
      """
      INSERT INTO visits VALUES (\(device), \(place), \(now))
      ON CONFLICT (device_id, place_id) DO UPDATE SET at = excluded.at
      """)
  }

  /// Removes a slice of the visits that no longer count, and returns whether there may be more.
  func pruneVisits() throws -> Bool {
    let old: SQL =
      "SELECT device_id, place_id FROM visits WHERE at < \(now - Self.visitMemory) LIMIT \(Self.visitsInSlice)"
    return try sql.run("DELETE FROM visits WHERE (device_id, place_id) IN (\(old))") > 0
  }
}
