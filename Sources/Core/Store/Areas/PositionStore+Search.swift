import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

/// A device's fix or spot, with all that the index holds of it.
struct IndexedPosition {
  static let columns: SQL = "device_id, channel_id, lat, lon, accuracy"

  let recipient: Recipient
  let point: Coordinate
  /// Metres.
  let accuracy: Double

  /// Nil for a damaged row, which counts as no position.
  init?(_ row: Row) throws {
    guard let point = try row.coordinateIfValid() else { return nil }
    self.point = point
    recipient = try Recipient(device: row["device_id"], channel: row["channel_id"])
    let millimetres: Int = try row["accuracy"]
    accuracy = (Double(millimetres) / 1000).clamped(to: 0...PositionStore.worstAccuracy)
  }

  func touches(_ areas: [Area]) -> Bool {
    areas.allSatisfy { $0.touches(point, within: accuracy) }
  }
}

/// Finds the devices that are in an area.
extension PositionStore {
  /// Seconds after which someone may well have walked into an area from where their last fix was.
  private static let staleAge = 3600.0

  /// All devices on `channels` that touch the areas, by the index. Nil if that means reading more than `limit` rows.
  func recipients(touching areas: [Area], on channels: [Channel.ID], limit: Int) throws -> [Recipient]? {
    let classes: [(cellBit: Int64, margin: Double)] = [(0, Self.goodAccuracy), (Self.vagueCellBit, Self.worstAccuracy)]
    var found: [Recipient] = []
    var rowsLeft = limit
    for (cellBit, margin) in classes {
      for cells in Cell.ranges(covering: areas.first?.boxes(margin: margin) ?? []) {
        try sql.each(
          """
          SELECT \(IndexedPosition.columns) FROM positions
          WHERE cell BETWEEN \(cellBit | cells.lowerBound) AND \(cellBit | cells.upperBound) AND at > \(freshSince)
          LIMIT \(rowsLeft)
          """
        ) { row in
          rowsLeft -= 1
          guard let position = try IndexedPosition(row), channels.contains(position.recipient.channel) else { return }
          if position.touches(areas) { found.append(position.recipient) }
        }
        guard rowsLeft > 0 else { return nil }
      }
    }
    // A device is found once for its fix and once for each spot.
    var distinct: [Recipient] = []
    for recipient in found.sorted(by: { $0.device < $1.device }) where recipient != distinct.last {
      distinct.append(recipient)
    }
    return distinct
  }

  struct Whereabouts {
    /// The devices whose fix or spot touches the areas.
    var inside = Set<Device.ID>()
    /// The devices that have a recent fix, wherever it is.
    var located = Set<Device.ID>()
    /// Those of them whose fix is not stale.
    var locatedLately = Set<Device.ID>()
  }

  /// - Parameter devices: In rising order.
  func whereabouts(of devices: [Device.ID], in areas: [Area]) throws -> Whereabouts {
    var whereabouts = Whereabouts()
    try sql.each(
      "SELECT \(IndexedPosition.columns), slot, at FROM positions WHERE device_id \(around: devices) AND at > \(freshSince)"
    ) { row in
      guard let position = try IndexedPosition(row) else { return }
      let isSpot: Bool = try row["slot"]
      if position.touches(areas) { whereabouts.inside.insert(position.recipient.device) }
      guard !isSpot else { return }
      whereabouts.located.insert(position.recipient.device)
      let time: Instant = try row["at"]
      if time > now - Self.staleAge { whereabouts.locatedLately.insert(position.recipient.device) }
    }
    return whereabouts
  }
}
