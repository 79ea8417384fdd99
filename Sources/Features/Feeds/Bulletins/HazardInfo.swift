import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

/// One intensity of a hazard, with its own area and its text in each language.
struct HazardInfo: Sendable {
  /// What a source says of a hazard beside its severity.
  enum Grade: Sendable {
    /// It may come, or comes later, as with a watch.
    case tentative
    case usual
    /// Such as a tornado emergency.
    case highest
  }

  /// The `kind` of every alert that an official source raises.
  static let alertKind = "disaster"
  /// Bytes of a link that a push carries.
  private static let linkLimit = 500

  var event: String
  var severity = Severity.unknown
  var grade = Grade.usual
  var content: Content
  var languages: [String] = []
  /// In lower-case letters and digits, so that a new line break is no new instruction.
  var instruction = ""
  var onset: Instant?
  var expires: Instant?
  var area: Area?
  /// Each scheme's codes, the best scheme first. They place the hazard only if it has no area.
  var zones: [[ZoneName]] = []
  /// Whether its UGC codes stand for fire weather zones.
  var isFireWeather = false
  /// Whether a point in its area is where it is, and not where it comes from.
  var staysAtItsPoint = false

  // The rest is what a feed's rules made of it.
  var priority = Priority.normal
  var mutedBecause: String?
  /// The topics that are told wherever they are.
  var others: Audience?

  /// The severity by which a feed chooses what to let through.
  var gravity: Severity { grade == .highest ? .extreme : severity }

  var usualPriority: Priority { grade == .tentative ? min(severity.usualPriority, .urgent) : gravity.usualPriority }

  /// Nil unless `link` is a web address of a usual length.
  static func usableLink(_ link: String?) -> String? {
    guard let link, link.utf8.count <= linkLimit else { return nil }
    return link.hasPrefix("https://") || link.hasPrefix("http://") ? link : nil
  }

  /// What a push carries beside its text.
  static func pushData(link: String?) -> JSON {
    guard let link = usableLink(link) else { return [:] }
    return ["url": link]
  }
}
