import TocsinGeo
import TocsinStore

struct BookmarkAnswer: Encodable, Sendable {
  let id: Bookmark.ID
  let name: String
  @Nullable var address: String?
  let lat: Double
  let lon: Double
  let home: Bool
  /// Metres.
  @Nullable var distance: Double?
  /// Degrees, clockwise from north.
  @Nullable var bearing: Double?
  let directionsURL: String

  /// - Parameter here: Where the distance and the bearing are measured from.
  init(_ bookmark: Bookmark, from here: Coordinate? = nil) {
    let there = bookmark.position
    id = bookmark.id
    name = bookmark.name
    lat = there.lat
    lon = there.lon
    home = bookmark.isHome
    directionsURL = there.walkingDirections
    address = bookmark.address
    distance = here?.distance(to: there).rounded()
    bearing = here?.bearing(to: there).rounded(.down)
  }
}
