import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinSupport

/// One entry of a feed's `news`: the words by which a plain story raises an alert, and where.
struct NewsRule: Sendable {
  /// The `source` of the bulletins that stories raise.
  static let source = "news"
  /// Seconds for which a story can raise an alert.
  private static let lifetime = 6.0 * 3600

  private let keywords: [String]
  private let region: Region
  private let priority: Priority

  init(_ field: Field, folder: Folder) throws(Problem) {
    try field.only(["keywords", "area", "priority"])
    keywords = try FeedRules.words(field.required("keywords"))
    region = try Region(field.required("area"), folder: folder)
    priority = try field["priority"].read(Priority.init) ?? .normal
  }

  /// Whether a keyword stands in the story as whole words.
  func matches(_ story: Story) -> Bool {
    let text = Self.spacedWords(of: "\(story.title) \(story.summary)")
    return keywords.contains { text.contains(Self.spacedWords(of: $0)) }
  }

  func bulletin(for story: Story, inFeed feed: String) -> Bulletin {
    let text = Text(title: story.title.nonEmpty, body: story.summary.nonEmpty ?? story.title)
    var hazard = HazardInfo(event: "News", content: Content(text, kind: HazardInfo.alertKind))
    hazard.content.data = HazardInfo.pushData(link: story.link)
    hazard.expires = story.published.map { $0 + Self.lifetime }
    hazard.area = region.area
    hazard.zones = [region.zones]
    hazard.priority = priority

    var bulletin = Bulletin(story.id, name: "news:\(feed):\(story.id)")
    bulletin.source = Self.source
    bulletin.sent = story.published
    bulletin.hazards = [hazard]
    return bulletin
  }

  /// The words in lower case, each with one space on either side.
  private static func spacedWords(of text: String) -> String {
    let words = text.lowercased().split { !$0.isLetter && !$0.isNumber }
    return " \(words.joined(separator: " ")) "
  }
}
