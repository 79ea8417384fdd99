import TocsinSupport

/// A zone of the system's time zone database, such as `Europe/Madrid`.
package struct NamedTimeZone: Sendable {
  private static let folder = "/usr/share/zoneinfo/"
  private static let cache = Mutex<[String: NamedTimeZone]>([:])
  /// The database has about 600 zones, but extra slashes give each of them endless names.
  private static let cacheLimit = 1000

  package static let utc = NamedTimeZone(name: "UTC", transitions: [], yearly: .utc)

  package let name: String
  private let transitions: [TZifFile.Transition]
  private let yearly: YearlyOffsets

  private init(name: String, transitions: [TZifFile.Transition], yearly: YearlyOffsets) {
    self.name = name
    self.transitions = transitions
    self.yearly = yearly
  }

  package init?(named name: String) {
    // A name has no dots, so it cannot lead out of the folder.
    guard name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "/_+-".utf8.contains($0) }) else { return nil }
    let cached = Self.cache.withLock { $0[name] }
    guard let zone = cached ?? Self.load(name) else { return nil }
    Self.cache.withLock { cache in
      if cache.count < Self.cacheLimit { cache[name] = zone }
    }
    self = zone
  }

  private static func load(_ name: String) -> NamedTimeZone? {
    if name == utc.name { return utc }
    guard let bytes = try? File.contents(of: folder + name), let file = TZifFile(bytes) else { return nil }
    let transitions = file.transitions
    let yearly = YearlyOffsets(footer: file.footer, fallback: transitions.last?.offset ?? 0)
    return NamedTimeZone(name: name, transitions: transitions, yearly: yearly)
  }

  /// Seconds east of UTC.
  package func offset(at instant: Instant) -> Int {
    guard let last = transitions.last, instant.seconds < last.time else { return yearly.offset(at: instant) }
    let current = transitions.last { $0.time <= instant.seconds }
    return current?.offset ?? yearly.standard
  }

  /// The date, and the minutes since midnight, on this zone's clocks.
  package func local(_ instant: Instant) -> (day: Day, minute: Int) {
    let seconds = Int(instant.seconds) + offset(at: instant)
    let secondOfDay = seconds % CalendarDate.secondsPerDay
    return (Day(secondsSince1970: seconds), secondOfDay / 60)
  }

  /// The first moment of a day in this zone.
  package func start(of day: Day) -> Instant {
    // The clocks may change around midnight, so the offsets of the day before and the day after are both tried.
    let midnight = day.midnightInUTC
    let oneDay = Double(CalendarDate.secondsPerDay)
    let byEarlierOffset = midnight - Double(offset(at: midnight - oneDay))
    let byLaterOffset = midnight - Double(offset(at: midnight + oneDay))
    let withinDay = [byEarlierOffset, byLaterOffset].filter { local($0).day == day }
    return withinDay.min() ?? byEarlierOffset
  }
}
