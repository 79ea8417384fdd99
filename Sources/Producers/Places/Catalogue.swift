import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport
import TocsinWording

/// The places of one kind in memory, as of one version. It holds what a search needs, and the store holds the rest.
final class Catalogue: Sendable {
  struct Entry {
    let id: Int64, name: String, position: Coordinate, reach: Double, reference: String?
    let site: String?, building: String?
    /// Folded, in the order of `Filter.names`.
    let labels: [String?]
    /// Each is served if all its words apply to someone.
    let groups: [[String]]
  }

  private static let shelf = Mutex<[String: Catalogue]>([:])

  let entries: [Entry]
  let index: PointIndex
  /// That of its largest outline.
  let reach: Double
  private let version: String
  /// Each name as it goes into a push.
  fileprivate let signs: [Bytes]

  fileprivate init(_ entries: [Entry], version: String) {
    (self.entries, self.version, index) = (entries, version, PointIndex(entries.map(\.position)))
    (reach, signs) = (entries.lazy.map(\.reach).max() ?? 0, entries.map { Self.sign($0.name) })
  }

  private static func sign(_ name: String) -> Bytes {
    name.cut(to: 120).utf8.map { $0 < 32 ? 32 : $0 == UInt8(ascii: "\"") ? 39 : $0 == UInt8(ascii: "\\") ? 47 : $0 }
  }

  /// `key` also tells apart the installations that share a process.
  fileprivate static func shared(_ key: String, version: String, load: () throws -> [Entry]) rethrows -> Catalogue {
    if let kept = shelf.withLock({ $0[key] }), kept.version == version { return kept }
    let fresh = Catalogue(try load(), version: version)
    shelf.withLock { $0[key] = fresh }
    return fresh
  }
}

/// What a search for places asks for, beside the kind.
struct Filter: Sendable {
  static let names = ["site", "building", "floor", "category"]

  private let labels: [(index: Int, value: String)]
  private let words: [String]

  init(_ query: Field) throws {
    labels = try Self.names.enumerated().compactMap { index, name in
      try query[name].map { (index, try $0.string(limit: 200).trimmed.folded) }
    }
    words = try ["group", "role", "insurance"].compactMap { try query[$0]?.string(limit: 200).trimmed.folded }
  }

  func admits(_ entry: Catalogue.Entry) -> Bool {
    labels.allSatisfy { entry.labels[$0.index] == $0.value }
      && (words.isEmpty || entry.groups.contains { $0.allSatisfy(words.contains) })
  }
}

extension Books {
  /// Metres beyond which a push names no place.
  private static let signpostRange = 50_000.0

  /// Of one kind, or of all.
  func catalogues(of kind: String?) throws -> [Catalogue] {
    let versions = try db.all("SELECT kind, version FROM place_kinds \(kind.map { "WHERE kind = \($0)" } ?? "" as SQL)")
    { ($0.text(0), $0.text(1)) }
    return try versions.map { kind, version in
      try Catalogue.shared(ids.text(.place, 0) + kind, version: version) {
        try db.all(
          "SELECT id, name, lat, lon, reach, reference, site, building, floor, category, served FROM places WHERE kind = \(kind)"
        ) { row in
          let labels = (6...9).map { row.optional($0, row.text) }
          return Catalogue.Entry(
            id: row.int64(0), name: row.text(1), position: try row.coordinate(2),
            reach: row.double(4),
            reference: row.optional(5, row.text), site: labels[0], building: labels[1],
            labels: labels.map { $0?.folded },
            groups: row.text(10).folded.split(separator: ",").map { $0.split(separator: "+").map(\.trimmed) })
        }
      }
    }
  }

  /// The nearest first, or by name where there is no `origin`.
  func nearest(_ count: Int, of kind: String?, to origin: Coordinate?, _ filter: Filter) throws -> [JSON] {
    let entries = try catalogues(of: kind).flatMap { catalogue in
      guard let origin else { return catalogue.entries.filter(filter.admits) }
      return catalogue.index.nearest(count, to: origin) { filter.admits(catalogue.entries[$0]) }.map {
        catalogue.entries[$0]
      }
    }
    let order = entries.map { (origin?.distance(to: $0.position) ?? 0, $0.name, $0.id) }.sorted(by: <).prefix(count)
      .map(\.2)
    let views = Dictionary(try places(where: "id \(in: order)", from: origin).map { ($0.id, $0.view) }) { first, _ in
      first
    }
    return order.compactMap { views[$0] }
  }

  /// Each building is as far away as its nearest place.
  func buildings(_ count: Int, near origin: Coordinate) throws -> [JSON] {
    var nearest: [[String?]: (entry: Catalogue.Entry, distance: Double)] = [:]
    for entry in try catalogues(of: nil).lazy.flatMap(\.entries) where entry.building != nil {
      let (key, distance) = (Array(entry.labels.prefix(2)), origin.distance(to: entry.position))
      if distance < nearest[key]?.distance ?? .infinity { nearest[key] = (entry, distance) }
    }
    return nearest.values.sorted { $0.distance < $1.distance }.prefix(count).map { entry, distance in
      [
        "name": entry.building, "site": entry.site, "lat": entry.position.lat, "lon": entry.position.lon,
        "distance": distance,
        "bearing": origin.bearing(to: entry.position), "directions_url": entry.position.walkingDirections,
      ]
    }
  }

  func signpost(to kind: String, in languages: [String?]) throws -> Signpost? {
    guard let catalogue = try catalogues(of: kind).first else { return nil }
    let wordings = languages.map { Wording(kind: kind, language: $0) }
    return Signpost { point, isSure, language, line in
      guard let found = catalogue.index.nearest(to: point, within: Self.signpostRange) else { return }
      wordings[language].write(
        catalogue.signs[found], at: catalogue.entries[found].position, from: point, isSure: isSure, into: &line)
    }
  }

  /// "Nearest exit: North gate, 120 m NE", from parts that are made once for a whole batch.
  private struct Wording {
    let opening: Bytes, doubt: Bytes, compass: [Bytes]

    init(kind: String, language: String?) {
      let key = "place.kind." + kind
      let name = Phrases.languages(of: key).isEmpty ? kind.replacing("_", with: " ") : Phrases.fill(key, in: language)
      opening = (Phrases.fill("place.nearest", in: language, ["kind": name]) + " ").bytes
      doubt = (" " + Phrases.fill("place.unsure", in: language)).bytes
      compass = Phrases.fill("place.compass", in: language).split(separator: " ").map { (" " + $0).bytes }
    }

    func write(_ name: Bytes, at place: Coordinate, from point: Coordinate, isSure: Bool, into line: inout Bytes) {
      let tens = max(1, Int(point.distance(to: place) / 10 + 0.5))
      line += opening
      line += name
      line += ", ".utf8
      line += (tens < 1000 ? String(tens * 10) : String((tens + 50) / 100)).utf8
      line += (tens < 1000 ? " m" : " km").utf8
      line += compass[Int(point.bearing(to: place) / 45 + 0.5) % compass.count]
      if !isSure { line += doubt }
    }
  }
}

extension Bookkeeper {
  /// Reads changed kinds ahead of need, so that an alert does not wait for it. It runs until it is cancelled.
  @Sendable package func keepCataloguesWarm() async {
    repeat {
      _ = try? await read(.bulk) { try $0.catalogues(of: nil) }
    } while (try? await Task.sleep(for: .seconds(2))) != nil
  }
}
