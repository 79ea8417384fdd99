import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Keeps one outlet to its `Tariff`. It is stored, so all nodes share one pace and one limit, and a restart resets neither.
package struct OutletMeter: TransactionScoped {
  /// Seconds of an unused pace that can be made up for. It is a little more than lies between two looks at the queue.
  private static let slack = 0.3
  private static let secondsInDay: Int64 = 86400

  package let transaction: AppTransaction
  package let tariff: Tariff
  private let outlet: Outlet
  /// Seconds since 1970 from which the next message may leave.
  private var freeAt = 0.0
  package private(set) var usedToday = 0

  /// Nil for an outlet with no tariff.
  /// - Parameter locking: Whether no other node may draw on it until this transaction ends.
  package init?(of outlet: Outlet, in transaction: AppTransaction, locking: Bool = false) throws {
    guard let tariff = transaction.installation.options.tariffs[outlet] else { return nil }
    self.transaction = transaction
    self.tariff = tariff
    self.outlet = outlet
    if locking { try sql.lock("meter \(outlet.name)") }
    let stored = try sql.first("SELECT free_at, day, used FROM outlet_meters WHERE outlet = \(outlet)") {
      row -> (freeAt: Double, day: Int64, used: Int) in
      try (row["free_at"], row["day"], row["used"])
    }
    guard let stored else { return }
    freeAt = stored.freeAt
    if stored.day == today { usedToday = stored.used }
  }

  private var today: Int64 { now.seconds / Self.secondsInDay }
  private var presentSecond: Double { now.seconds(since: .epoch) }

  /// Whether the pace lets a message leave now.
  var isFree: Bool { freeAt <= presentSecond }

  /// The units that are left today.
  package func room(for allowance: Tariff.Allowance) -> Int {
    switch allowance {
    case .exempt: .max
    case .whole: max(0, tariff.dailyLimit - usedToday)
    case .half: max(0, tariff.dailyLimit / 2 - usedToday)
    }
  }

  /// - Parameter isFirstTry: A message that the provider has not taken costs nothing, so only one try is counted.
  /// - Returns: False if the day's limit stops the message.
  mutating func draw(for message: OutgoingMessage, isFirstTry: Bool) -> Bool {
    if isFirstTry, message.allowance != .exempt {
      guard message.cost <= room(for: message.allowance) else { return false }
      usedToday += message.cost
    }
    freeAt = max(freeAt, presentSecond - Self.slack) + Double(message.cost) / tariff.perSecond
    return true
  }

  func save() throws {
    try sql.run(
      """
      INSERT INTO outlet_meters VALUES (\(outlet), \(freeAt), \(today), \(usedToday))
      ON CONFLICT (outlet) DO UPDATE SET free_at = excluded.free_at, day = excluded.day, used = excluded.used
      """)
  }
}
