import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What one feed lets through, how urgently, and to whom besides.
struct FeedRules: Sendable {
  static let keys = [
    "min_severity", "min_magnitude", "min_intensity", "events", "ignore_events", "region", "priorities", "audience",
    "hold", "news", "reach", "reach_from", "point_radius",
  ]

  private var leastSeverity = Severity.unknown
  private var leastMagnitude = 4.0
  /// On the Modified Mercalli scale.
  private var leastIntensity = 4.0
  /// Parts of the names of the events that count. With none, all do.
  private var events: [String] = []
  private var ignoredEvents: [String] = []
  private var region: Region?
  /// Metres around a hazard that is given as a point.
  private var pointRadius = 5000.0
  private var priorities: [Severity: Priority] = [:]
  /// The topics that are told of whatever touches `region`, wherever their devices are.
  private var audience: Audience?
  private var holds = false
  private var news: [NewsRule] = []
  /// The steps that follow the push of a hazard of the priority `reachFrom` or more.
  private(set) var reach: [LadderStep] = []
  private var reachFrom = Priority.background

  /// The rules for a document that belongs to no feed.
  init() {}

  init(_ field: Field, folder: Folder) throws(Problem) {
    leastSeverity = try field["min_severity"]?.choice() ?? leastSeverity
    leastMagnitude = try field["min_magnitude"]?.double(0...10) ?? leastMagnitude
    leastIntensity = try field["min_intensity"]?.double(2...10) ?? leastIntensity
    events = try field["events"].read(Self.words) ?? []
    ignoredEvents = try field["ignore_events"].read(Self.words) ?? []
    pointRadius = try field["point_radius"]?.double(100...500_000) ?? pointRadius
    holds = try field["hold"]?.bool() ?? false
    reach = try field["reach"].read(LadderStep.list) ?? []
    reachFrom = try field["reach_from"].read(Priority.init) ?? reachFrom
    if let place = field["region"] { region = try Region(place, folder: folder) }
    for (name, level) in try field["priorities"]?.entries(limit: Severity.allCases.count) ?? [] {
      let priority = try Priority(level)
      let severity = try Field(name.json, at: level.path, isTextual: true).choice(Severity.self)
      priorities[severity] = priority
    }
    if let named = try field["audience"]?.only(["topics"]) {
      _ = try field.required("region")
      audience = Audience(topics: try Topic.names(named.required("topics"), mayBeEmpty: false))
    }
    for rule in try field["news"]?.list(limit: 100) ?? [] {
      news.append(try NewsRule(rule, folder: folder))
    }
  }

  /// A list of words, in lower case.
  static func words(_ field: Field) throws(Problem) -> [String] {
    try field.list(limit: 200).map { word throws(Problem) in try word.string(limit: 200).lowercased() }
  }

  /// The message that a story raises by the first rule that it matches.
  func bulletin(for story: Story, inFeed feed: String) -> Bulletin? {
    news.first { $0.matches(story) }?.bulletin(for: story, inFeed: feed)
  }

  /// Gives each hazard its priority, and mutes those that a rule keeps out. No priority is above `ceiling`.
  func applied(to original: Bulletin, ceiling: Priority, zones: ZoneStore) throws -> Bulletin {
    var bulletin = original
    bulletin.version = original.digest
    bulletin.isHeld = holds
    bulletin.hazards = try original.hazards.map { hazard in
      try applied(to: hazard, of: original, ceiling: ceiling, zones: zones)
    }
    return bulletin
  }

  private func applied(to original: HazardInfo, of bulletin: Bulletin, ceiling: Priority, zones: ZoneStore) throws
    -> HazardInfo
  {
    var hazard = original
    if let quake = bulletin.quake, hazard.area == nil { hazard.area = quake.area(ofIntensity: leastIntensity) }
    hazard.widenPoints(to: pointRadius)
    let isNews = bulletin.source == NewsRule.source
    if !isNews { hazard.priority = priorities[hazard.severity] ?? priorities[hazard.gravity] ?? hazard.usualPriority }
    hazard.priority = min(ceiling, hazard.priority)
    if hazard.priority >= reachFrom { hazard.content.reach = reach }
    hazard.mutedBecause = isNews ? nil : objection(to: hazard, quake: bulletin.quake)

    guard hazard.mutedBecause == nil, let touches = try region?.isTouched(by: hazard, in: zones) else { return hazard }
    if touches {
      hazard.others = audience
    } else {
      hazard.mutedBecause = "It is outside the feed's region."
    }
    return hazard
  }

  private func objection(to hazard: HazardInfo, quake: Quake?) -> String? {
    if let quake {
      if quake.magnitude < leastMagnitude { return "Its magnitude is below \(leastMagnitude)." }
      if hazard.area == nil { return "Its shaking stays below intensity \(leastIntensity)." }
    }
    if hazard.gravity.rank < leastSeverity.rank { return "Its severity is below \(leastSeverity)." }
    let event = hazard.event.lowercased()
    let isListed = events.isEmpty || events.contains(where: event.contains)
    let isIgnored = ignoredEvents.contains(where: event.contains)
    return isListed && !isIgnored ? nil : "The feed leaves out the event \(hazard.event.quoted)."
  }
}
