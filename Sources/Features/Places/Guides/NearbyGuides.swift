import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// Tells a device that has opted in of the nearest place with a guide that it has not heard of lately.
struct NearbyGuides: TransactionScoped {
  /// A fix shows where a visitor stands only if it is at most so many metres vague, and so many seconds old.
  private static let worstAccuracy = 50.0
  private static let oldestFix = 300.0
  /// Bytes of a guide's text that the push carries.
  private static let excerptLength = 200
  /// Seconds after which the visitor has walked on.
  private static let alertLifetime = 900.0

  let transaction: AppTransaction
  let indexes: PlaceIndexCache

  func announce(to device: Device.ID, at fix: Fix) throws {
    guard !fix.isNoise, fix.accuracy <= Self.worstAccuracy, fix.time > now - Self.oldestFix,
      let level = try transaction.visitors.lockLevel(of: device),
      let place = try nearestNewPlace(to: fix.position, for: device)
    else { return }
    let subject = ids.text(place)
    let language = try transaction.devices.find(device)?.language
    guard let guide = try transaction.guides.best(about: subject, language: language, level: level)?.content else {
      return
    }
    try transaction.visitors.noteVisit(to: place, by: device)
    let excerpt = guide.text.nonEmpty?.cut(to: Self.excerptLength)
    var content = Content(Text(title: guide.title, body: excerpt ?? guide.title), kind: "place")
    content.data = ["place": subject]
    try transaction.publishing.sendPersonalAlert(
      content, to: Audience(devices: [device]), priority: .low, lifetime: Self.alertLifetime)
  }

  private func nearestNewPlace(to point: Coordinate, for device: Device.ID) throws -> Place.ID? {
    let finder = PlaceFinder(transaction: transaction, indexes: indexes)
    let near = try finder.candidates(of: nil, within: Facing.range, of: point, onlyOutlines: false)
    guard !near.isEmpty else { return nil }
    let guided = try transaction.guides.placesWithGuide(among: near)
    let unvisited = try transaction.visitors.unvisited(among: guided, by: device)
    let measured = try transaction.places.shapes(of: unvisited).map { (distance: $0.distance(from: point), id: $0.id) }
    guard let nearest = measured.min(by: <), nearest.distance <= Facing.range else { return nil }
    return nearest.id
  }
}
