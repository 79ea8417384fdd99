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
    let box = Box(around: Box(fix.position).widened(by: Self.reach(of: fix)))
    return try sql.values(
      """
      SELECT alert_id FROM area_cells WHERE cell IN \(list: Cell.keys(above: fix.position)) AND expires_at > \(now)
      AND \(overlaps(box))
      """)
  }

  package func covers(_ fix: Fix, _ alert: Alert) throws -> Bool {
    try transaction.shapes.touches(alert.revision.audience.shapes, fix.position, within: Self.reach(of: fix))
  }

  /// The public alerts that are live and have an area, the most urgent first, and the newest among equals.
  package func publicAlerts(near circle: Circle?, offset: Int, limit: Int) throws -> [Alert] {
    let searched = circle ?? Circle(Coordinate(lat: 0, lon: 0), radius: Self.wholeEarth)
    let box = Box(around: Box(searched.centre).widened(by: searched.radius))
    // With `EXISTS`, PostgreSQL may start from the cells, among which are those of all alerts that have expired.
    let candidates: [Alert.ID] = try sql.values(
      """
      SELECT id FROM alerts a WHERE \(transaction.alerts.isShownAndUnexpired) AND is_cancelled = 0
      AND (SELECT 1 FROM area_cells WHERE alert_id = a.id AND \(overlaps(box)) LIMIT 1) = 1
      ORDER BY priority DESC, id DESC
      """)
    var found: [Alert] = []
    var skipped = 0
    for id in candidates where found.count < limit {
      guard let alert = try transaction.alerts.findReadable(id) else { continue }
      let shapes = alert.revision.audience.shapes
      if let circle, try !transaction.shapes.touches(shapes, circle.centre, within: circle.radius) { continue }
      if skipped < offset {
        skipped += 1
      } else {
        found.append(alert)
      }
    }
    return found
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
      // Most fixes inside come from devices that have the alert, and those need neither its area loaded nor a lock.
      guard relevant.contains(where: { mayCover($0, alert) }), try !hasAlert(device, alert) else { continue }
      guard try relevant.contains(where: { try covers($0, alert) }) else { continue }
      try add(device, to: transaction.alerts.lock(id))
    }
  }

  private func overlaps(_ box: Box) -> SQL {
    "north >= \(box.south) AND south <= \(box.north) AND east >= \(box.west) AND west <= \(box.east)"
  }

  /// The metres around a fix within which its device may be.
  private static func reach(of fix: Fix) -> Double { min(fix.accuracy, PositionStore.worstAccuracy) }

  private func mayCover(_ fix: Fix, _ alert: Alert) -> Bool {
    transaction.shapes.mayTouch(alert.revision.audience.shapes, fix.position, within: Self.reach(of: fix))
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
    if !recipients.isEmpty { try transaction.ladder.welcomeOwner(of: device, to: alert) }
  }
}
