import TocsinDatabase
import TocsinGeo
import TocsinSupport

/// An area stays live: each is listed under a few coarse cells, where a new fix finds it.
extension Books {
  /// To be called whenever an alert's newest revision or its state has changed.
  func relist(_ alert: Alert) throws {
    try db.run("DELETE FROM area_cells WHERE alert_id = \(alert.id)")
    guard !alert.isCancelled, !alert.isHeld, let shape = alert.revision.audience.shapes.first else { return }
    // Without the lock, a fix that another node stores at this moment would miss the alert, and the alert the fix.
    try db.lock("areas")
    try installation.hooks.areaListed(self, alert)
    let area = try area(shape)
    let box = Box(around: area.boxes())
    for cell in Cell.coarseCover(area.boxes(margin: Position.accuracyClasses[1])) {
      try db.run(
        """
        INSERT INTO area_cells
        VALUES (\(cell.key), \(alert.revision.expiresAt), \(alert.id), \(box.south), \(box.north), \(box.west), \(box.east))
        """)
    }
  }

  /// The alerts whose area may touch a fix.
  package func areaAlerts(near fix: Fix) throws -> [Int64] {
    try db.lock("areas", shared: true)
    let box = Box(around: Box(fix.position).widened(by: min(fix.accuracy, Position.accuracyClasses[1])))
    return try db.numbers(
      """
      SELECT alert_id FROM area_cells WHERE cell IN \(list: Cell.keys(above: fix.position)) AND expires_at > \(now)
      AND north >= \(box.south) AND south <= \(box.north) AND east >= \(box.west) AND west <= \(box.east)
      """)
  }

  package func covers(_ fix: Fix, _ alert: Alert) throws -> Bool {
    try alert.revision.audience.shapes.allSatisfy {
      try area($0).touches(fix.position, within: min(fix.accuracy, Position.accuracyClasses[1]))
    }
  }

  /// Sends a device each live alert that its newest fix touches, or that an earlier one touched while it was live.
  func joinLiveAreas(_ device: Int64, at fixes: [Fix]) throws {
    var candidates: [Int64: [Fix]] = [:]
    for fix in fixes { for alert in try areaAlerts(near: fix) { candidates[alert, default: []].append(fix) } }
    for (id, near) in candidates.sorted(by: { $0.key < $1.key }) {
      guard let alert = try readableAlert(id) else { continue }
      let hasEntered = try near.contains {
        try ($0.time == fixes.last?.time || $0.time >= alert.startsAt) && covers($0, alert)
      }
      // Most fixes inside come from devices that have the alert, and those need no lock.
      if hasEntered, try !has(device, alert) { try add(device, to: lockedAlert(id)) }
    }
  }

  private func has(_ device: Int64, _ alert: Alert) throws -> Bool {
    try db.numbers("SELECT id FROM revisions WHERE alert_id = \(alert.id) ORDER BY number DESC").contains { revision in
      try entries(of: revision, in: device...device).contains { revision == alert.revision.id || $0.mayHaveReached }
    }
  }

  private func add(_ device: Int64, to alert: Alert) throws {
    let revision = alert.revision
    // The planner finds a device that it has yet to pass.
    let planned = try db.number("SELECT planned_through FROM revisions WHERE id = \(revision.id) {for update}")
    guard alert.isLive(at: now), device <= planned ?? .max, try !has(device, alert) else { return }
    let rest = Audience(topics: revision.audience.topics, devices: [device], apps: revision.audience.apps)
    let recipients = try stretch(of: rest, after: 0).recipients
    try enqueue(recipients, for: revision, isRanged: false, isSmall: true)
    try installation.hooks.listed(self, revision, recipients, false)
    try db.run("UPDATE revisions SET targeted = targeted + \(recipients.count) WHERE id = \(revision.id)")
  }

  /// The public alerts that are live and have an area, the most urgent first, and the newest among equals.
  package func liveAreaAlerts(near circle: Circle?) throws -> [Alert] {
    let box = Box(around: Box(circle?.centre ?? Coordinate(lat: 0, lon: 0)).widened(by: circle?.radius ?? 30_000_000))
    let alerts = try readableAlerts(
      """
      WHERE a.is_public = 1 AND a.is_cancelled = 0 AND a.expires_at > \(now) AND a.starts_at <= \(now)
      AND EXISTS (SELECT 1 FROM area_cells WHERE alert_id = a.id
        AND north >= \(box.south) AND south <= \(box.north) AND east >= \(box.west) AND west <= \(box.east))
      ORDER BY a.priority DESC, a.id DESC
      """)
    guard let circle else { return alerts }
    return try alerts.filter {
      try $0.revision.audience.shapes.allSatisfy { try area($0).touches(circle.centre, within: circle.radius) }
    }
  }
}
