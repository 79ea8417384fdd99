import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A device's latest fix, or a spot that it watches.
struct Position {
  /// Seconds after which a fix no longer says where the device is.
  static let lifetime = 86400.0
  /// Accuracy counts up to the last. Fixes are indexed apart by these bounds, so that only the few vague ones are
  /// searched for with a wide margin.
  static let accuracyClasses = [100.0, 5000]
  static let columns: SQL = "device_id, channel_id, lat, lon, accuracy"

  let recipient: Recipient
  let point: Coordinate
  let accuracy: Double

  func touches(_ areas: [Area]) -> Bool { areas.allSatisfy { $0.touches(point, within: accuracy) } }
}

extension Position {
  /// Nil for a damaged row, which counts as no position. Accuracy is stored in millimetres.
  init?(_ row: Row) {
    guard let point = row.validCoordinate(2) else { return nil }
    self.point = point
    recipient = Recipient(device: row.int64(0), channel: row.int64(1))
    accuracy = (Double(row.int64(4)) / 1000).clamped(to: 0...Self.accuracyClasses[1])
  }
}

/// Slot 0 is the fix, and the others are spots, which never grow old. Each row repeats its device's channel, or 0
/// while the device is not active, so that an area is listed from the index alone.
extension Books {
  package static let spotLimit = 5

  var freshSince: Instant { now - Position.lifetime }

  /// Keeps the newest of `fixes`, unless a newer one is known, and sends the device the live alerts that it walked into.
  package func report(_ fixes: [Fix], from device: Int64) throws {
    let (all, person) = (
      fixes.sorted { $0.time < $1.time }, try db.number("SELECT person_id FROM devices WHERE id = \(device)")
    )
    for hook in installation.hooks.moves { try hook(self, device, person, all) }
    let fixes = all.filter { !$0.isNoise }
    guard let newest = fixes.last else { return }
    if let person { try installation.hooks.fixes(self, person, fixes) }
    guard try put(newest, slot: 0, of: device), newest.time > freshSince else { return }
    try joinLiveAreas(device, at: fixes)
  }

  /// For an imported position, which says nothing of what a person does, and so reaches no producer.
  func place(_ device: Int64, at fix: Fix?) throws {
    if let fix, !fix.isNoise, try put(fix, slot: 0, of: device) { try joinLiveAreas(device, at: [fix]) }
  }

  package func setSpots(_ spots: [Coordinate], of device: Int64) throws {
    try lockDevice(device)
    try db.run("DELETE FROM positions WHERE device_id = \(device) AND slot > 0")
    for (index, spot) in spots.enumerated() {
      _ = try put(Fix(spot, time: Instant(milliseconds: .max)), slot: index + 1, of: device)
      try joinLiveAreas(device, at: [Fix(spot, time: now)])
    }
  }

  /// Only for the export of its own person.
  package func positionsForExport(of device: Int64) throws -> [JSON] {
    try db.all("SELECT slot, lat, lon FROM positions WHERE device_id = \(device) ORDER BY slot") {
      ["kind": $0.int(0) == 0 ? "fix" : "spot", "lat": $0.double(1), "lon": $0.double(2)]
    }
  }

  /// Only for what their own person chooses to send.
  package func latestPosition(among devices: [Int64], after time: Instant) throws -> Coordinate? {
    try db.first(
      "SELECT lat, lon FROM positions WHERE device_id \(in: devices) AND slot = 0 AND at > \(time) ORDER BY at DESC"
    ) { $0.validCoordinate(0) } ?? nil
  }

  package func forgetFix(of device: Int64) throws {
    try db.run("DELETE FROM positions WHERE device_id = \(device) AND slot = 0")
  }

  private func put(_ fix: Fix, slot: Int, of device: Int64) throws -> Bool {
    let (point, accuracy) = (fix.position, min(fix.accuracy, Position.accuracyClasses[1]))
    let cell = (accuracy > Position.accuracyClasses[0] ? 1 << 48 : 0) | Cell.number(of: point)
    return try db.run(
      """
      INSERT INTO positions SELECT id, \(slot), \(cell), \(Self.activeChannel), \(point.lat), \(point.lon),
        \(Int64(accuracy * 1000)), \(fix.time) FROM devices WHERE id = \(device)
      ON CONFLICT (device_id, slot) DO UPDATE SET cell = excluded.cell, lat = excluded.lat, lon = excluded.lon,
        accuracy = excluded.accuracy, at = excluded.at WHERE excluded.at >= positions.at
      """) == 1
  }

  private static let activeChannel: SQL = "CASE WHEN state = 0 THEN devices.channel_id ELSE 0 END"

  /// To be called when a device's state, channel or topics have changed.
  func refreshPositions(of device: Int64) throws {
    let positions = try db.all(
      """
      UPDATE positions SET channel_id = (SELECT \(Self.activeChannel) FROM devices WHERE id = \(device))
      WHERE device_id = \(device) RETURNING \(Position.columns), at
      """
    ) { (position: Position($0), isFresh: $0.instant(5) > freshSince) }
    for case (let position?, let isFresh) in positions where isFresh && position.recipient.channel != 0 {
      try joinLiveAreas(device, at: [Fix(position.point, accuracy: position.accuracy, time: now)])
    }
  }

  /// All devices on `channels` that touch the areas, by the index. Nil if that means reading more than `limit` rows.
  func recipients(touching areas: [Area], on channels: [Int64], limit: Int) throws -> [Recipient]? {
    var (found, left) = ([Recipient](), limit)
    for (index, margin) in Position.accuracyClasses.enumerated() {
      for range in Cell.ranges(covering: areas.first?.boxes(margin: margin) ?? []) {
        let (low, high) = (Int64(index) << 48 | range.lowerBound, Int64(index) << 48 | range.upperBound)
        try db.each(
          "SELECT \(Position.columns) FROM positions WHERE cell BETWEEN \(low) AND \(high) AND at > \(freshSince) LIMIT \(left)"
        ) { row in
          left -= 1
          guard let position = Position(row) else { return }
          if channels.contains(position.recipient.channel), position.touches(areas) { found.append(position.recipient) }
        }
        guard left > 0 else { return nil }
      }
    }
    found.sort { $0.device < $1.device }
    return found.indices.compactMap { $0 > 0 && found[$0 - 1] == found[$0] ? nil : found[$0] }
  }

  /// Of `devices`, which are in rising order: those that touch the areas, and those that have a recent fix.
  func whereabouts(of devices: [Int64], in areas: [Area]) throws -> (inside: Set<Int64>, located: Set<Int64>) {
    guard let low = devices.first, let high = devices.last else { return ([], []) }
    let match: SQL = high - low < devices.count * 4 ? "BETWEEN \(low) AND \(high)" : "\(in: devices)"
    var (inside, located) = (Set<Int64>(), Set<Int64>())
    try db.each("SELECT \(Position.columns), slot FROM positions WHERE device_id \(match) AND at > \(freshSince)") {
      row in
      guard let position = Position(row) else { return }
      if position.touches(areas) { inside.insert(position.recipient.device) }
      if row.int(5) == 0 { located.insert(position.recipient.device) }
    }
    return (inside, located)
  }
}
