import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  var wideAlerts: WideAlertIndex { WideAlertIndex(transaction: self) }
}

/// Finds the alerts whose ranged batches hold a device, without a row for each device and without reading a batch.
///
/// Device ids are cut into spans. An alert has a row for each span in which it targeted someone, in any of its
/// revisions, and the row says whom. A million devices take 245 rows.
struct WideAlertIndex: TransactionScoped {
  /// How a row names its devices. The numbers are stored.
  enum Form: Int, CaseIterable, SQLCodable {
    /// The alert is older than this index, so its one row stands for any device.
    case unknown = 0
    /// A bit for each id of a short span.
    case bitmap = 1
    /// `PackedIDs` of a long span, so that a few scattered devices do not take a row each.
    case list = 2

    fileprivate func span(of device: Device.ID) -> Int64 {
      switch self {
      case .unknown: 0
      case .bitmap: device.row / WideAlertIndex.idsInBitmap
      case .list: device.row / WideAlertIndex.idsInList
      }
    }

    fileprivate func mayHold(_ device: Device.ID, in stored: Bytes) -> Bool {
      switch self {
      case .unknown:
        return true
      case .bitmap:
        let bit = Bit(of: device)
        return stored.indices.contains(bit.byte) && stored[bit.byte] & bit.mask != 0
      case .list:
        return PackedIDs.index(of: device, in: stored) != nil
      }
    }
  }

  /// The place of a device in the bitmap of its span.
  private struct Bit {
    let byte: Int
    let mask: UInt8

    init(of device: Device.ID) {
      let offset = Int(device.row.magnitude % WideAlertIndex.idsInBitmap.magnitude)
      byte = offset / UInt8.bitWidth
      mask = 1 << (offset % UInt8.bitWidth)
    }
  }

  // With these three, a row of either form stays under the 1,000 bytes that SQLite keeps in a page of the key's tree.
  private static let idsInBitmap: Int64 = 4096
  private static let idsInList: Int64 = 65_536
  private static let fewestInBitmap = 32

  let transaction: AppTransaction

  // MARK: Reading

  /// Looks at up to `limit` alerts that went to the device's span, newest first, and returns those that may have
  /// targeted the device.
  func alerts(of device: Device.ID, in form: Form, before: Alert.ID, limit: Int) throws -> Slice<Alert.ID, Alert.ID> {
    var found: [Alert.ID] = []
    var seen = 0
    var next: Alert.ID?
    try sql.each(
      """
      SELECT alert_id, devices FROM wide_alert_spans WHERE form = \(form) AND span = \(form.span(of: device))
      AND alert_id < \(before) ORDER BY alert_id DESC LIMIT \(limit)
      """
    ) { row in
      if form.mayHold(device, in: try row["devices"]) { found.append(try row["alert_id"]) }
      seen += 1
      if seen == limit { next = try row["alert_id"] as Alert.ID }
    }
    return Slice(items: found, next: next)
  }

  // MARK: Writing

  /// Only the planning of an alert's newest revision calls this, so no two transactions change one row.
  /// - Parameter recipients: In order of id.
  func add(_ recipients: [Recipient], to alert: Alert.ID) throws {
    var scattered: [Device.ID] = []
    for (span, devices) in Self.split(recipients.map(\.device), for: .bitmap) {
      guard devices.count >= Self.fewestInBitmap else {
        scattered += devices
        continue
      }
      try changeRow(of: alert, in: .bitmap, span: span) { Self.setting(devices, in: $0) }
    }
    for (span, devices) in Self.split(scattered, for: .list) {
      try changeRow(of: alert, in: .list, span: span) { stored in
        let all = Set(try PackedIDs.unpack(stored)).union(devices)
        return PackedIDs.pack(all.sorted())
      }
    }
  }

  /// - Parameter change: It gets no bytes if there is no such row yet.
  private func changeRow(of alert: Alert.ID, in form: Form, span: Int64, _ change: (Bytes) throws -> Bytes) throws {
    let old: Bytes? = try sql.value(
      "SELECT devices FROM wide_alert_spans WHERE form = \(form) AND span = \(span) AND alert_id = \(alert)")
    let new = try change(old ?? [])
    guard new != old else { return }
    try sql.run(
      """
      INSERT INTO wide_alert_spans VALUES (\(form), \(span), \(alert), \(new))
      ON CONFLICT (form, span, alert_id) DO UPDATE SET devices = excluded.devices
      """)
  }

  /// Cuts rising ids at the ends of spans.
  private static func split(_ devices: [Device.ID], for form: Form) -> [(span: Int64, devices: ArraySlice<Device.ID>)] {
    var parts: [(span: Int64, devices: ArraySlice<Device.ID>)] = []
    var rest = devices[...]
    while let first = rest.first {
      let span = form.span(of: first)
      let part = rest.prefix { form.span(of: $0) == span }
      parts.append((span, part))
      rest = rest.dropFirst(part.count)
    }
    return parts
  }

  /// A bitmap ends with its last byte that is not zero.
  private static func setting(_ devices: ArraySlice<Device.ID>, in stored: Bytes) -> Bytes {
    var bitmap = stored
    for device in devices {
      let bit = Bit(of: device)
      while bitmap.count <= bit.byte {
        bitmap.append(0)
      }
      bitmap[bit.byte] |= bit.mask
    }
    return bitmap
  }
}
