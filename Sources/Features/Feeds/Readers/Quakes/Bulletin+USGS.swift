import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

extension Bulletin {
  /// A feature of the USGS's GeoJSON. Its `id` can change, and `ids` lists all that it has had.
  init(usgs feature: JSON) {
    let facts = feature["properties"] ?? [:]
    let id = feature["id"]?.string ?? ""
    self.init(id, name: "usgs:\(id)")
    source = "usgs"
    author = "USGS"
    sent = Instant(usgs: facts["updated"]) ?? Instant(usgs: facts["time"])
    aliases = facts["ids"]?.string?.split(separator: ",").map { "usgs:\($0)" } ?? []
    let review = ["status", "type"].flatMap { Element.all(named: "usgs-\($0)", from: facts[$0] ?? .null) }
    isEnd = Statement(message: Element("alert"), info: Element("info", "", review)).meanings.isEnd
    guard !isEnd else { return }

    guard !id.isEmpty, let quake = Quake(usgs: feature) else {
      flaw = "It lacks an id, a time, a position or a magnitude."
      return
    }
    var hazard = quake.hazard(place: facts["place"]?.string ?? "")
    hazard.content.data = HazardInfo.pushData(link: facts["url"]?.string)
    self.quake = quake
    hazards = [hazard]
  }
}

extension Quake {
  private static let magnitudes = -10.0...10.0

  fileprivate init?(usgs feature: JSON) {
    let facts = feature["properties"] ?? [:]
    // The coordinates are the longitude, the latitude and the depth.
    let point = feature["geometry"]?["coordinates"]?.array?.map(\.double) ?? []
    guard point.count >= 2, let lon = point[0], let lat = point[1], let epicentre = Coordinate(lenient: lat, lon: lon),
      let origin = Instant(usgs: facts["time"]), let magnitude = facts["mag"]?.double,
      Self.magnitudes.contains(magnitude)
    else { return nil }
    let depth = point.count > 2 ? point[2] : nil
    self.init(time: origin, epicentre: epicentre, magnitude: magnitude, depth: depth ?? Self.usualDepth)
  }
}

extension Instant {
  /// The USGS writes milliseconds since 1970.
  fileprivate init?(usgs value: JSON?) {
    guard let milliseconds = value?.double else { return nil }
    self.init(epochSeconds: milliseconds / 1000)
  }
}
