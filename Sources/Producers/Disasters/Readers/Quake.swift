import Alerts
import Glibc
import TocsinFormats
import TocsinGeo
import TocsinSupport

struct Quake: Sendable {
  /// Seconds after which an earthquake is history.
  static let lifetime = 3600.0

  let time: Instant
  let epicentre: Coordinate
  let magnitude: Double
  /// Kilometres.
  let depth: Double

  /// Modified Mercalli intensity so many kilometres from the epicentre, after Allen, Wald and Worden (2012).
  func intensity(at kilometres: Double) -> Double {
    let distance = hypot(kilometres, max(0, depth))
    let near = -0.209 + 2.042 * exp(magnitude - 5)
    return 2.085 + 1.428 * magnitude - 1.402 * log(hypot(distance, near))
      + (distance > 50 ? 0.078 * log(distance / 50) : 0)
  }

  /// Where the shaking reaches `least`. Nil if nowhere.
  func area(ofIntensity least: Double) -> Area? {
    guard intensity(at: 1) >= least else { return nil }
    var (inside, outside) = (1.0, 5000.0)
    while outside - inside > 0.01 {
      let middle = (inside + outside) / 2
      if intensity(at: middle) >= least { inside = middle } else { outside = middle }
    }
    return Area(circles: [Circle(epicentre, radius: (inside * 1000).rounded())])
  }

  /// By the shaking at the epicentre: V is moderate, VI severe, and VII and up extreme.
  var severity: Severity { Severity.allCases[Int(intensity(at: 0).clamped(to: 4...7)) - 3] }

  /// Reads a magnitude and a depth out of prose such as "Magnitude 5.5M, Depth:10km".
  init?(described text: String, time: Instant?, epicentre: Coordinate?) {
    let text = text.prefix(2000).lowercased()
    func number(_ match: Substring?) -> Double? { match.flatMap { Double(written: String($0)) } }
    guard let time, let epicentre,
      let magnitude = number(text.firstMatch(of: /(?:magnitud[eo]?\D{0,12}|\bm[lw]? ?)(\d(?:[.,]\d+)?)(?!\d)/)?.1)
    else { return nil }
    let depth = number(text.firstMatch(of: /(?:depth|profundidad)\D{0,6}(\d{1,3}(?:[.,]\d+)?)/)?.1)
    self.init(time: time, epicentre: epicentre, magnitude: magnitude, depth: depth ?? 10)
  }

  init(time: Instant, epicentre: Coordinate, magnitude: Double, depth: Double) {
    (self.time, self.epicentre, self.magnitude, self.depth) = (time, epicentre, magnitude, depth)
  }

  /// Its area is set by a feed's rules.
  func band(place: String) -> Bulletin.Band {
    let values = ["magnitude": "\((magnitude * 10).rounded() / 10)", "place": Markup.plain(place, limit: 500)]
    let content = Content(phrase: "earthquake", kind: "disaster", values)
    return Bulletin.Band(
      event: "Earthquake", severity: severity, content: content, languages: ["en"] + content.translations.keys.sorted(),
      expires: time + Self.lifetime)
  }
}

extension Bulletin {
  /// A feature of the USGS's GeoJSON. Its `id` can change, and `ids` lists all that it has had.
  init(usgs feature: JSON) {
    let facts = feature["properties"] ?? [:]
    let id = feature["id"]?.string ?? ""
    self.init(id, name: "usgs:\(id)")
    func time(_ name: String) -> Instant? { facts[name]?.double.flatMap { Instant(epochSeconds: $0 / 1000) } }
    (source, author, sent) = ("usgs", "USGS", time("updated") ?? time("time"))
    aliases = facts["ids"]?.string?.split(separator: ",").map { "usgs:\($0)" } ?? []
    let kind = facts["type"]?.string?.lowercased() ?? "earthquake"
    isEnd = facts["status"]?.string?.lowercased() == "deleted" || kind != "earthquake"
    guard !isEnd else { return }
    let point = feature["geometry"]?["coordinates"]?.array?.map(\.double) ?? []
    guard !id.isEmpty, point.count >= 2, let lon = point[0], let lat = point[1], let origin = time("time"),
      let epicentre = Coordinate(lenient: lat, lon: lon), let magnitude = facts["mag"]?.double, abs(magnitude) <= 10
    else {
      flaw = "It lacks an id, a time, a position or a magnitude."
      return
    }
    let quake = Quake(
      time: origin, epicentre: epicentre, magnitude: magnitude, depth: point.dropFirst(2).first?.flatMap { $0 } ?? 10)
    (self.quake, bands) = (quake, [quake.band(place: facts["place"]?.string ?? "")])
    bands[0].content.data = Self.data(link: facts["url"]?.string)
  }

  /// What a push carries beside its text.
  static func data(link: String?) -> JSON {
    guard let link, link.utf8.count <= 500, link.hasPrefix("https://") || link.hasPrefix("http://") else { return [:] }
    return ["url": link]
  }
}
