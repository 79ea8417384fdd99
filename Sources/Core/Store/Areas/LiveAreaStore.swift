import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var liveAreas: LiveAreaStore { LiveAreaStore(transaction: self) }
}

/// An alert's area stays live. Each is listed under a few coarse cells, where a new fix finds it.
package struct LiveAreaStore: TransactionScoped {
  private static let lockName = "areas"
  /// Metres that reach from any point to every other.
  private static let wholeEarth = 30_000_000.0

  package let transaction: AppTransaction

  /// Follows a change of an alert's newest revision or of its state.
  func relist(_ alert: Alert) throws {
    try sql.run("DELETE FROM area_cells WHERE alert_id = \(alert.id)")
    guard !alert.isCancelled, !alert.isHeld, let shape = alert.revision.audience.shapes.first else { return }
    // Without the lock, a fix that another node stores at this moment would miss the alert, and the alert the fix.
    try sql.lock(Self.lockName)
    try transaction.notify(AreaListed(alert: alert))
    let area = try transaction.shapes.area(shape)
    let box = Box(around: area.boxes())
    for cell in Cell.coarseCover(area.boxes(margin: PositionStore.worstAccuracy)) {
      try sql.run(
        """
        INSERT INTO area_cells
        VALUES (\(cell.key), \(alert.revision.expiresAt), \(alert.id), \(box.south), \(box.north), \(box.west), \(box.east))
        """)
    }
  }

  /// The alerts whose area may touch a fix. `covers` tells for certain.
  package func alerts(near fix: Fix) throws -> [Alert.ID] {
    try sql.lock(Self.lockName, shared: true)
    let box = Box(around: Box(fix.position).widened(by: min(fix.accuracy, PositionStore.worstAccuracy)))
    return try sql.values(
      """
      SELECT alert_id FROM area_cells WHERE cell IN \(list: Cell.keys(above: fix.position)) AND expires_at > \(now)
      AND \(overlaps(box))
      """)
  }

  package func covers(_ fix: Fix, _ alert: Alert) throws -> Bool {
    try touches(alert, fix.position, within: min(fix.accuracy, PositionStore.worstAccuracy))
  }

  /// The public alerts that are live and have an area, the most urgent first, and the newest among equals.
  package func publicAlerts(near circle: Circle?) throws -> [Alert] {
    let searched = circle ?? Circle(Coordinate(lat: 0, lon: 0), radius: Self.wholeEarth)
    let box = Box(around: Box(searched.centre).widened(by: searched.radius))
    let alerts = try transaction.alerts.readable(
      """
      WHERE a.is_public = 1 AND a.is_cancelled = 0 AND a.expires_at > \(now) AND a.starts_at <= \(now)
      AND EXISTS (SELECT 1 FROM area_cells WHERE alert_id = a.id AND \(overlaps(box)))
      ORDER BY a.priority DESC, a.id DESC
      """)
    guard let circle else { return alerts }
    return try alerts.filter { try touches($0, circle.centre, within: circle.radius) }
  }

  /// Sends a device each live alert that its newest fix touches, or that an earlier one touched while it was live.
  func join(_ device: Device.ID, at fixes: [Fix]) throws {
    var fixesNearAlert: [Alert.ID: [Fix]] = [:]
    for fix in fixes {
      for alert in try alerts(near: fix) {
        fixesNearAlert[alert, default: []].append(fix)
      }
    }
    for (id, near) in fixesNearAlert.sorted(by: { $0.key < $1.key }) {
      guard let alert = try transaction.alerts.findReadable(id) else { continue }
      let relevant = near.filter { $0.time == fixes.last?.time || $0.time >= alert.startsAt }
      // Most fixes inside come from devices that have the alert, and those need no lock.
      guard try relevant.contains(where: { try covers($0, alert) }), try !hasAlert(device, alert) else { continue }
      try add(device, to: transaction.alerts.lock(id))
    }
  }

  private func overlaps(_ box: Box) -> SQL {
    "north >= \(box.south) AND south <= \(box.north) AND east >= \(box.west) AND west <= \(box.east)"
  }

  private func touches(_ alert: Alert, _ point: Coordinate, within metres: Double) throws -> Bool {
    try alert.revision.audience.shapes.allSatisfy { try transaction.shapes.area($0).touches(point, within: metres) }
  }

  /// Whether the newest revision targets the device, or an earlier one may have reached it.
  private func hasAlert(_ device: Device.ID, _ alert: Alert) throws -> Bool {
    try transaction.alerts.revisions(of: alert.id).reversed().contains { revision in
      guard let record = try transaction.deliveries.record(of: revision.id, to: device) else { return false }
      return revision.id == alert.revision.id || record.mayHaveReached
    }
  }

  private func add(_ device: Device.ID, to alert: Alert) throws {
    let revision = alert.revision
    let plannedThrough: Device.ID? = try sql.value(
      "SELECT planned_through FROM revisions WHERE id = \(revision.id) {for update}")
    // The planner finds a device that it has yet to pass.
    guard alert.isLive(at: now), device <= plannedThrough ?? .highest, try !hasAlert(device, alert) else { return }
    let otherConditions = Audience(topics: revision.audience.topics, devices: [device], apps: revision.audience.apps)
    let recipients = try transaction.audiences.page(of: otherConditions, after: .lowest).recipients
    try transaction.queue.enqueue(recipients, for: revision, as: .latecomer)
    try transaction.notify(RecipientsListed(revision: revision, recipients: recipients, isFirst: false))
    try sql.run("UPDATE revisions SET targeted = targeted + \(recipients.count) WHERE id = \(revision.id)")
  }
}
