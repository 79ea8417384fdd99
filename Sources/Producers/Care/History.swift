import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Books {
  /// Keeps a fix if it is over 25 m from the kept one before it, or an hour later.
  func remember(_ fix: Fix, of person: Int64) throws {
    let last = try history(of: person, from: fix.time - 3599.999, before: fix.time + 0.001, limit: 1).first
    guard last.map({ $0.position.distance(to: fix.position) > 25 }) ?? true else { return }
    // Trackers count in whole seconds, so two fixes can have one time.
    let key = try db.number(
      "SELECT MAX(at) + 1 FROM history WHERE person_id = \(person) AND at BETWEEN \(fix.time) AND \(fix.time + 0.05)")
    try db.run(
      "INSERT INTO history VALUES (\(person), \(key ?? fix.time.milliseconds), \(fix.stored.description)) ON CONFLICT DO NOTHING"
    )
  }

  /// Newest first.
  func history(of person: Int64, from: Instant, before: Instant, limit: Int) throws -> [Fix] {
    try keyedHistory(of: person, from: from, before: before, limit: limit).map(\.fix)
  }

  func keyedHistory(of person: Int64, from: Instant, before: Instant, limit: Int) throws -> [(key: Int64, fix: Fix)] {
    try db.all(
      "SELECT at, fix FROM history WHERE person_id = \(person) AND at >= \(from) AND at < \(before) ORDER BY at DESC LIMIT \(limit)"
    ) { row in
      Fix(stored: try row.json(1)).map { (row.int64(0), $0) }
    }.compactMap { $0 }
  }
}

/// Where a person spent a day, a week or a month of their own calendar.
struct Report {
  enum Period: String, CaseIterable { case day, week, month }

  /// Metres within which a fix is at a place, and seconds that make a visit.
  private static let radius = 75.0, visit = 600.0
  /// A still phone can sleep for hours, so a gap counts in full between two fixes at one place, and otherwise this much.
  private static let longestGuess = 3600.0, longestSleep = 12.0 * 3600

  let first: Day, end: Day

  init(_ period: Period, around day: Day) {
    (first, end) =
      switch period {
      case .day: (day, day + 1)
      case .week: (day + -day.weekday, day + (7 - day.weekday))
      case .month: (Day(year: day.year, month: day.month), Day(year: day.year, month: day.month + 1))
      }
  }

  func json(for person: Person, in books: Books) throws -> JSON {
    let (start, finish) = (person.timeZone.start(of: first), person.timeZone.start(of: end))
    let fixes = try books.history(
      of: person.id, from: start - Self.longestSleep, before: finish + Self.longestSleep, limit: 200_000
    )
    .filter { $0.accuracy <= 200 }.reversed()
    let bookmarks = try books.bookmarks(of: person.id)
    var (seconds, spots) = ([Int64: Double](), [(position: Coordinate, visits: Int, seconds: Double)]())
    for stay in Self.stays(of: Array(fixes), near: bookmarks, now: books.now) {
      let length = min(stay.to, finish).seconds(since: max(stay.from, start))
      if let bookmark = stay.bookmark, length > 0 { seconds[bookmark, default: 0] += length }
      guard stay.bookmark == nil, length >= Self.visit else { continue }
      let index = spots.firstIndex { $0.position.distance(to: stay.position) <= Self.radius } ?? spots.count
      if index == spots.count { spots.append((stay.position, 0, 0)) }
      (spots[index].visits, spots[index].seconds) = (spots[index].visits + 1, spots[index].seconds + length)
    }
    let alerts = try books.db.all(
      """
      SELECT kind, COUNT(*) FROM care_alerts WHERE patient_id = \(person.id) AND at >= \(start) AND at < \(finish)
      AND kind NOT IN \(list: [CareAlert.acknowledged, .linkChanged]) GROUP BY kind ORDER BY 2 DESC, kind
      """
    ) { ["kind": $0.text(0), "count": $0.int(1)] as JSON }
    let times = bookmarks.compactMap { bookmark in seconds[bookmark.id].map { (bookmark, $0) } }.sorted { $0.1 > $1.1 }
    return [
      "from": first.description, "to": (end + -1).description, "time_zone": person.timeZone.name, "alerts": alerts,
      "bookmarks": times.map { ["id": books.ids.text(.bookmark, $0.id), "name": $0.name, "seconds": Int($1)] as JSON },
      "spots": spots.filter { $0.visits > 3 }.sorted { $0.visits > $1.visits }
        .map {
          ["lat": $0.position.lat, "lon": $0.position.lon, "visits": $0.visits, "seconds": Int($0.seconds)] as JSON
        },
    ]
  }

  private static func stays(of fixes: [Fix], near bookmarks: [Bookmark], now: Instant) -> [(
    position: Coordinate, bookmark: Int64?, from: Instant, to: Instant
  )] {
    var stays: [(position: Coordinate, bookmark: Int64?, from: Instant, to: Instant)] = []
    for fix in fixes {
      let bookmark = bookmarks.map { ($0.id, $0.position.distance(to: fix.position)) }.filter { $1 <= radius }.min {
        $0.1 < $1.1
      }?.0
      if let last = stays.last {
        let isSame =
          last.bookmark == bookmark && (bookmark != nil || last.position.distance(to: fix.position) <= radius)
        let continues = isSame && fix.time.seconds(since: last.to) <= longestSleep
        stays[stays.count - 1].to = continues ? fix.time : min(fix.time, last.to + longestGuess)
        if continues { continue }
      }
      stays.append((fix.position, bookmark, fix.time, fix.time))
    }
    if let last = stays.last { stays[stays.count - 1].to = min(now, last.to + longestGuess) }
    return stays
  }
}
