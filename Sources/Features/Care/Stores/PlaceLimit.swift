import TocsinSupport

/// How many safe zones a person may have, and how many bookmarks or journeys.
enum PlaceLimit {
  private static let limit = 100

  static func checkRoom(beside count: Int, _ things: String) throws(Problem) {
    guard count >= limit else { return }
    throw .conflict("A person may have \(limit) \(things). Delete one.", code: "too_many_places")
  }
}
