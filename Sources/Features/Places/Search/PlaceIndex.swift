import TocsinGeo
import TocsinModel

/// The places of one kind in memory, as of one version. It never changes.
///
/// It is a stack of layers. A change makes a new index, which shares the old layers and has a small one on top.
final class PlaceIndex: Sendable {
  /// A top layer of up to this size is built again with the next change, so that single edits do not pile up layers.
  private static let smallLayer = 32
  /// The bottom layer is built again once it is no more than so many times the size of all others.
  private static let bottomLayerRatio = 8

  let kind: String
  let version: String
  /// How many places it has.
  let count: Int
  /// The oldest first.
  let layers: [PlaceLayer]

  convenience init(kind: String, version: String, entries: [PlaceEntry]) {
    self.init(kind: kind, version: version, count: entries.count, layers: [PlaceLayer(entries)])
  }

  private init(kind: String, version: String, count: Int, layers: [PlaceLayer]) {
    self.kind = kind
    self.version = version
    self.count = count
    self.layers = layers
  }

  /// In order of id.
  var entries: [PlaceEntry] { entries(fromLayer: 0) }

  // MARK: Following changes

  /// The index of a later version, for work in proportion to the change.
  /// - Parameter entries: What is left of the places that have `changed`.
  func replacing(_ changed: Set<Place.ID>, with entries: [PlaceEntry], version: String) -> PlaceIndex {
    let newCount = count - changed.count(where: contains) + entries.count
    let newLayers = layers + [PlaceLayer(entries, replacing: changed)]
    let stacked = PlaceIndex(kind: kind, version: version, count: newCount, layers: newLayers)
    let areBothSmall = newLayers.suffix(2).allSatisfy { $0.size <= Self.smallLayer }
    return areBothSmall ? stacked.merging(fromLayer: newLayers.count - 2) : stacked
  }

  /// The same places in one layer or two. That can be as much work as building the whole index.
  func compacted() -> PlaceIndex {
    let upperSize = layers.dropFirst().reduce(0) { $0 + $1.size }
    let keepsBottom = layers[0].size > upperSize * Self.bottomLayerRatio
    return merging(fromLayer: keepsBottom ? 1 : 0)
  }

  private func merging(fromLayer first: Int) -> PlaceIndex {
    guard first < layers.count - 1 else { return self }
    // The bottom layer has nothing to replace.
    let replaced = first == 0 ? [] : Set(layers[first...].flatMap(\.replaced))
    let merged = PlaceLayer(entries(fromLayer: first), replacing: replaced)
    return PlaceIndex(kind: kind, version: version, count: count, layers: Array(layers[..<first]) + [merged])
  }

  private func entries(fromLayer first: Int) -> [PlaceEntry] {
    var entries: [PlaceEntry] = []
    var replaced = Set<Place.ID>()
    for layer in layers[first...].reversed() {
      entries += layer.entries.filter { !replaced.contains($0.id) }
      replaced.formUnion(layer.replaced)
    }
    return entries.sorted { $0.id < $1.id }
  }

  private func contains(_ place: Place.ID) -> Bool {
    layers.indices.contains { layers[$0].ids.contains(place) && isCurrent(place, inLayer: $0) }
  }

  private func isCurrent(_ place: Place.ID, inLayer number: Int) -> Bool {
    for newer in number + 1..<layers.count where layers[newer].replaced.contains(place) { return false }
    return true
  }

  // MARK: Searching

  func nearest(to point: Coordinate, within metres: Double, where isWanted: (PlaceEntry) -> Bool = { _ in true })
    -> PlaceEntry?
  {
    var best: PlaceEntry?
    for (number, layer) in layers.enumerated() {
      let range = best.map { point.straightDistance(to: $0.position) } ?? metres
      let found = layer.nearest(to: point, within: range) { isCurrent($0.id, inLayer: number) && isWanted($0) }
      best = found ?? best
    }
    return best
  }

  /// Runs a search on each layer, and joins what it finds. The search must pass over entries that are not current.
  func gather(_ search: (PlaceLayer, _ isCurrent: (PlaceEntry) -> Bool) -> [PlaceEntry]) -> [PlaceEntry] {
    var found: [PlaceEntry] = []
    for (number, layer) in layers.enumerated() {
      found += search(layer) { isCurrent($0.id, inLayer: number) }
    }
    return found
  }
}
