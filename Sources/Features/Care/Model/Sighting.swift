import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport
import TocsinWording

/// A fix in words, such as "800 m east of Home at 14:32".
struct Sighting {
  private static let compassPoints = ["n", "ne", "e", "se", "s", "sw", "w", "nw"]

  let fix: Fix
  private let zones: [SafeZone]
  private let time: String

  /// - Parameter zones: It is told from the nearest of these.
  init(_ fix: Fix, of patient: Patient, among zones: [SafeZone], now: Instant) {
    self.fix = fix
    self.zones = zones
    time = patient.clockTime(of: fix.time, now: now)
  }

  /// A whole sentence.
  func sentence(in language: String) -> String {
    let book = PhraseBook.care
    var values = ["time": time]
    if !fix.isSharp {
      values["accuracy"] = book.fill(
        "care.seen.vague", in: language, ["distance": Self.words(for: fix.accuracy, in: language)])
    }
    if let zone = zones.first(where: { $0.area.contains(fix.position) }) {
      values["zone"] = zone.name
      let isShownInside = !Placement(fix, among: [zone]).inside.isEmpty
      return book.fill(isShownInside ? "care.seen.inside" : "care.seen.near", in: language, values)
    }
    let offsets = zones.compactMap { zone in zone.area.offset(of: fix.position).map { (zone: zone, offset: $0) } }
    guard let (zone, offset) = offsets.min(by: { $0.offset.metres < $1.offset.metres }) else {
      return book.fill("care.seen.somewhere", in: language, values)
    }
    let sector = 360 / Double(Self.compassPoints.count)
    let point = Self.compassPoints[Int((offset.bearing / sector).rounded()) % Self.compassPoints.count]
    values["zone"] = zone.name
    values["distance"] = Self.words(for: offset.metres, in: language)
    values["direction"] = book.fill("care.direction.\(point)", in: language)
    return book.fill("care.seen.outside", in: language, values)
  }

  /// To ten metres, or to a tenth of a kilometre.
  private static func words(for metres: Double, in language: String) -> String {
    let tens = max(1, Int((metres / 10).rounded()))
    guard tens >= 100 else { return "\(tens * 10) m" }
    let tenths = Int((metres / 100).rounded())
    return "\(tenths / 10)\(language == "en" ? "." : ",")\(tenths % 10) km"
  }
}

extension Patient {
  /// A time on the patient's clock. One that is over half a day away has its date.
  func clockTime(of instant: Instant, now: Instant) -> String {
    let zone = person.timeZone
    let (day, minute) = zone.local(instant)
    let date = abs(instant.seconds(since: now)) > Seconds.day / 2 ? " (\(day))" : ""
    // UTC is also the zone of someone who has never given theirs.
    let zoneName = zone.name == NamedTimeZone.utc.name ? " UTC" : ""
    return "\(TimeOfDay(minute: minute))\(zoneName)\(date)"
  }
}
