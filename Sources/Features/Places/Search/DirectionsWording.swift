import TocsinGeo
import TocsinModel
import TocsinSupport
import TocsinWording

extension PlaceIndex {
  /// Metres beyond which a push names no place.
  private static let directionsRange = 50_000.0

  func directions(in languages: [String?]) -> Directions {
    let wordings = languages.map { DirectionsWording(kind: kind, language: $0) }
    return Directions { [self] point, isSure, language, line in
      guard let found = nearest(to: point, within: Self.directionsRange) else { return }
      wordings[language].write(found.pushName, at: found.position, from: point, isSure: isSure, into: &line)
    }
  }
}

/// Writes lines such as "Nearest exit: North gate, 120 m NE", from parts that are made once for a whole batch.
struct DirectionsWording {
  /// Bytes of a place's name that a push carries.
  private static let nameLimit = 120
  /// From this rounded distance on, it is given in kilometres.
  private static let kilometresFrom = 10_000
  private static let degreesOfCompassPoint = 45.0

  private let opening: Bytes
  /// It ends the line for a position that is old or vague.
  private let doubt: Bytes
  /// From north, clockwise.
  private let compassPoints: [Bytes]

  init(kind: String, language: String?) {
    let phrases = PhraseBook.places
    let key = "place.kind." + kind
    let isTranslated = !phrases.languages(of: key).isEmpty
    let kindName = isTranslated ? phrases.fill(key, in: language) : kind.replacing("_", with: " ")
    opening = (phrases.fill("place.nearest", in: language, ["kind": kindName]) + " ").bytes
    doubt = (" " + phrases.fill("place.unsure", in: language)).bytes
    compassPoints = phrases.fill("place.compass", in: language).split(separator: " ").map { " \($0)".bytes }
  }

  /// A name without the bytes that would need an escape in JSON.
  static func pushName(_ name: String) -> Bytes {
    name.cut(to: nameLimit).utf8.map { byte in
      switch byte {
      case ..<UInt8(ascii: " "): UInt8(ascii: " ")
      case UInt8(ascii: "\""): UInt8(ascii: "'")
      case UInt8(ascii: "\\"): UInt8(ascii: "/")
      default: byte
      }
    }
  }

  func write(_ name: Bytes, at place: Coordinate, from point: Coordinate, isSure: Bool, into line: inout Bytes) {
    line += opening
    line += name
    line += ", ".utf8
    let tensOfMetres = Int(point.distance(to: place) / 10 + 0.5)
    let metres = max(1, tensOfMetres) * 10
    if metres < Self.kilometresFrom {
      line += String(metres).utf8
      line += " m".utf8
    } else {
      line += String((metres + 500) / 1000).utf8
      line += " km".utf8
    }
    let compassPoint = Int(point.bearing(to: place) / Self.degreesOfCompassPoint + 0.5)
    line += compassPoints[compassPoint % compassPoints.count]
    if !isSure { line += doubt }
  }
}
