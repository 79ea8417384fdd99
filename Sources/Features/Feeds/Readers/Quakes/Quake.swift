import Glibc
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport
import TocsinWording

struct Quake: Sendable {
  /// Seconds after which an earthquake is history.
  static let lifetime = 3600.0
  /// Kilometres, for an earthquake whose depth is not given.
  static let usualDepth = 10.0
  /// Kilometres. The edge of the shaking is looked for between these two, and to this precision.
  private static let nearestEdge = 1.0
  private static let furthestEdge = 5000.0
  private static let edgePrecision = 0.01
  /// Bytes of the name of a place.
  private static let placeLimit = 500

  let time: Instant
  let epicentre: Coordinate
  let magnitude: Double
  /// Kilometres.
  let depth: Double

  /// Modified Mercalli intensity so many kilometres from the epicentre. The equation and its coefficients are those of
  /// Allen, Wald and Worden (2012).
  func intensity(at kilometres: Double) -> Double {
    let distance = hypot(kilometres, max(0, depth))
    let nearField: Double = -0.209 + 2.042 * exp(magnitude - 5)
    let atSource: Double = 2.085 + 1.428 * magnitude
    let spreading: Double = 1.402 * log(hypot(distance, nearField))
    let farField: Double = distance > 50 ? 0.078 * log(distance / 50) : 0
    return atSource - spreading + farField
  }

  /// Where the shaking reaches `least`. Nil if nowhere.
  func area(ofIntensity least: Double) -> Area? {
    guard intensity(at: Self.nearestEdge) >= least else { return nil }
    var inside = Self.nearestEdge
    var outside = Self.furthestEdge
    while outside - inside > Self.edgePrecision {
      let middle = (inside + outside) / 2
      if intensity(at: middle) >= least {
        inside = middle
      } else {
        outside = middle
      }
    }
    return Area(circles: [Circle(epicentre, radius: (inside * 1000).rounded())])
  }

  /// By the shaking at the epicentre: V is moderate, VI severe, and VII and up extreme.
  var severity: Severity {
    switch intensity(at: 0) {
    case 7...: .extreme
    case 6...: .severe
    case 5...: .moderate
    default: .minor
    }
  }

  /// Its area is set by a feed's rules.
  func hazard(place: String) -> HazardInfo {
    let rounded = (magnitude * 10).rounded() / 10
    let values = ["magnitude": "\(rounded)", "place": Markup.plain(place, limit: Self.placeLimit)]
    let content = Content(phrase: "earthquake", from: .feeds, kind: HazardInfo.alertKind, values)
    let languages = ["en"] + content.translations.keys.sorted()
    return HazardInfo(
      event: "Earthquake", severity: severity, content: content, languages: languages, expires: time + Self.lifetime)
  }
}

extension Quake {
  /// Characters of a description that are read.
  private static let proseLimit = 2000

  /// Reads a magnitude and a depth out of prose such as "Magnitude 5.5M, Depth:10km".
  init?(described prose: String, time: Instant?, epicentre: Coordinate?) {
    guard let time, let epicentre else { return nil }
    let text = prose.prefix(Self.proseLimit).lowercased()
    let writtenMagnitude = text.firstMatch(of: /(?:magnitud[eo]?\D{0,12}|\bm[lw]? ?)(\d(?:[.,]\d+)?)(?!\d)/)?.1
    guard let magnitude = Self.number(writtenMagnitude) else { return nil }
    let writtenDepth = text.firstMatch(of: /(?:depth|profundidad)\D{0,6}(\d{1,3}(?:[.,]\d+)?)/)?.1
    self.init(
      time: time, epicentre: epicentre, magnitude: magnitude, depth: Self.number(writtenDepth) ?? Self.usualDepth)
  }

  private static func number(_ written: Substring?) -> Double? {
    written.flatMap { Double(written: String($0)) }
  }
}
