import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// Where a person spent a day, a week or a month of their own calendar.
struct Report: Encodable, Sendable {
  enum Period: String, CaseIterable {
    case day, week, month

    /// The first day of the period that holds `day`, and the first day after it.
    fileprivate func days(around day: Day) -> (first: Day, end: Day) {
      switch self {
      case .day: (day, day + 1)
      case .week: (day + -day.weekday, day + (7 - day.weekday))
      case .month: (Day(year: day.year, month: day.month), Day(year: day.year, month: day.month + 1))
      }
    }
  }

  struct BookmarkTime: Encodable {
    let id: Bookmark.ID
    let name: String
    let seconds: Int
  }

  /// A place with no bookmark that the person keeps going to.
  struct Spot: Encodable {
    let lat: Double
    let lon: Double
    let visits: Int
    let seconds: Int
  }

  /// The time at one place.
  private struct Tally {
    let position: Coordinate
    var visits = 0
    var seconds = 0.0
  }

  /// A shorter stay is no visit.
  private static let shortestVisit = 10 * Seconds.minute
  /// Visits that make a place a spot.
  private static let fewestVisits = 4
  /// Metres. A vaguer fix is left out.
  private static let worstAccuracy = 200.0
  private static let fixLimit = 200_000

  let from: String
  let to: String
  let timeZone: String
  let alerts: [CareAlertStore.KindCount]
  let bookmarks: [BookmarkTime]
  let spots: [Spot]

  init(_ period: Period, around day: Day, of person: Person, in transaction: AppTransaction) throws {
    let days = period.days(around: day)
    let start = person.timeZone.start(of: days.first)
    let end = person.timeZone.start(of: days.end)
    let history = try transaction.history.entries(
      of: person.id, from: start - Stay.longestSleep, before: end + Stay.longestSleep, limit: Self.fixLimit)
    let fixes = history.reversed().map(\.fix).filter { $0.accuracy <= Self.worstAccuracy }
    let places = try transaction.bookmarks.all(of: person.id)
    let stays = Stay.all(in: fixes, near: places, now: transaction.now)

    func secondsInPeriod(of stay: Stay) -> Double {
      min(stay.end, end).seconds(since: max(stay.start, start))
    }
    from = days.first.description
    to = (days.end + -1).description
    timeZone = person.timeZone.name
    alerts = try transaction.careAlerts.counts(about: person.id, from: start, before: end)
    bookmarks = Self.times(at: places, in: stays, length: secondsInPeriod)
    spots = Self.spots(in: stays, length: secondsInPeriod)
  }

  /// The longest first.
  private static func times(at bookmarks: [Bookmark], in stays: [Stay], length: (Stay) -> Double) -> [BookmarkTime] {
    var seconds: [Bookmark.ID: Double] = [:]
    for stay in stays where length(stay) > 0 {
      if let bookmark = stay.bookmark { seconds[bookmark, default: 0] += length(stay) }
    }
    let visited = bookmarks.filter { seconds[$0.id] != nil }
    let longestFirst = visited.sorted { seconds[$0.id, default: 0] > seconds[$1.id, default: 0] }
    return longestFirst.map { BookmarkTime(id: $0.id, name: $0.name, seconds: Int(seconds[$0.id, default: 0])) }
  }

  /// The most visited first.
  private static func spots(in stays: [Stay], length: (Stay) -> Double) -> [Spot] {
    var tallies: [Tally] = []
    for stay in stays where stay.bookmark == nil && length(stay) >= shortestVisit {
      let index = tallies.firstIndex { $0.position.distance(to: stay.position) <= Stay.radius } ?? tallies.count
      if index == tallies.count { tallies.append(Tally(position: stay.position)) }
      tallies[index].visits += 1
      tallies[index].seconds += length(stay)
    }
    let frequent = tallies.filter { $0.visits >= fewestVisits }.sorted { $0.visits > $1.visits }
    return frequent.map { tally in
      Spot(lat: tally.position.lat, lon: tally.position.lon, visits: tally.visits, seconds: Int(tally.seconds))
    }
  }
}
