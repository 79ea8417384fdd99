import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A place in the configuration: a circle, a GeoJSON file or named zones.
struct Region: Sendable {
  var area: Area?
  var zones: [ZoneName] = []

  init(_ field: Field, path: (Field) throws(Problem) -> String) throws(Problem) {
    if let list = field["zones"] {
      try field.only(["zones"])
      zones = try ZoneName.list(list)
    } else if let file = field["file"] {
      try field.only(["file"])
      let name = try path(file)
      do { area = try Area(Field(JSON(parsing: TextDecoder.decode(File.contents(of: name, limit: 32 << 20))))) } catch {
        throw file.refusal("names \(name), which is no area: \(error)")
      }
    } else {
      area = try Area(field)
    }
  }
}

/// What one feed lets through, how urgently, and to whom besides.
struct Rules: Sendable {
  struct Keywords: Sendable {
    let words: [String]
    let region: Region
    let priority: Priority
  }

  static let keys = [
    "min_severity", "min_magnitude", "min_intensity", "events", "ignore_events", "region", "priorities", "audience",
    "hold", "news",
  ]
  /// Seconds for which a story can raise an alert.
  private static let newsLifetime = 6.0 * 3600

  var leastSeverity = Severity.unknown
  var leastMagnitude = 4.0, leastIntensity = 4.0
  var events: [String] = [], ignoredEvents: [String] = []
  var region: Region?
  var priorities: [Severity: Priority] = [:]
  var audience: Audience?
  var holds = false
  var news: [Keywords] = []

  init() {}

  init(_ field: Field, path: (Field) throws(Problem) -> String) throws(Problem) {
    func words(_ field: Field?) throws(Problem) -> [String] {
      try field?.list(limit: 200).map { word throws(Problem) in try word.string(limit: 200).lowercased() } ?? []
    }
    leastSeverity = try field["min_severity"]?.choice() ?? leastSeverity
    leastMagnitude = try field["min_magnitude"]?.double(0...10) ?? leastMagnitude
    leastIntensity = try field["min_intensity"]?.double(2...10) ?? leastIntensity
    (events, ignoredEvents, holds) = try (
      words(field["events"]), words(field["ignore_events"]), field["hold"]?.bool() ?? false
    )
    if let place = field["region"] { region = try Region(place, path: path) }
    for (name, level) in try field["priorities"]?.entries(limit: 5) ?? [] {
      priorities[try Field(name.json, at: level.path, isTextual: true).choice()] = try Priority(level)
    }
    if let named = try field["audience"]?.only(["topics"]) {
      _ = try field.required("region")
      audience = Audience(topics: try Topic.names(named.required("topics"), mayBeEmpty: false))
    }
    for rule in try field["news"]?.list(limit: 100) ?? [] {
      try rule.only(["keywords", "area", "priority"])
      news.append(
        Keywords(
          words: try words(rule.required("keywords")), region: try Region(rule.required("area"), path: path),
          priority: try rule["priority"].read(Priority.init) ?? .normal))
    }
  }

  /// Gives each band its priority, and mutes those that a rule keeps out. No priority is above `ceiling`.
  func applied(to original: Bulletin, ceiling: Priority, in books: Books) throws -> Bulletin {
    var bulletin = original
    (bulletin.version, bulletin.isHeld) = (original.digest, holds)
    for index in bulletin.bands.indices {
      var band = bulletin.bands[index]
      if let quake = bulletin.quake, band.area == nil { band.area = quake.area(ofIntensity: leastIntensity) }
      let isNews = bulletin.source == Self.newsSource
      band.priority = min(ceiling, isNews ? band.priority : priorities[band.severity] ?? band.severity.usualPriority)
      band.mutedBecause = isNews ? nil : objection(to: band, quake: bulletin.quake)
      if let region, band.mutedBecause == nil {
        let touches = try books.band(band, touches: region)
        if touches == false { band.mutedBecause = "It is outside the feed's region." }
        if touches == true { band.others = audience }
      }
      bulletin.bands[index] = band
    }
    return bulletin
  }

  private func objection(to band: Bulletin.Band, quake: Quake?) -> String? {
    let event = band.event.lowercased()
    if let quake, quake.magnitude < leastMagnitude { return "Its magnitude is below \(leastMagnitude)." }
    if quake != nil, band.area == nil { return "Its shaking stays below intensity \(leastIntensity)." }
    if band.severity.rank < leastSeverity.rank { return "Its severity is below \(leastSeverity)." }
    let isWanted =
      (events.isEmpty || events.contains(where: event.contains)) && !ignoredEvents.contains(where: event.contains)
    return isWanted ? nil : "The feed leaves out the event \(band.event.quoted)."
  }

  private static let newsSource = "news"

  /// The alert that a story raises: that of the first rule with a keyword that stands in it as whole words.
  func bulletin(for story: Story, in feed: String) -> Bulletin? {
    func spaced(_ text: String) -> String {
      " " + text.lowercased().split { !$0.isLetter && !$0.isNumber }.joined(separator: " ") + " "
    }
    let text = spaced("\(story.title) \(story.summary)")
    guard let rule = news.first(where: { $0.words.contains { text.contains(spaced($0)) } }) else { return nil }
    var bulletin = Bulletin(story.id, name: "news:\(feed):\(story.id)")
    var content = Content(
      Text(title: story.title.nonEmpty, body: story.summary.nonEmpty ?? story.title), kind: "disaster")
    content.data = Bulletin.data(link: story.link)
    (bulletin.source, bulletin.sent) = (Self.newsSource, story.published)
    bulletin.bands = [
      Bulletin.Band(
        event: "News", content: content, expires: story.published.map { $0 + Self.newsLifetime },
        area: rule.region.area,
        zones: [rule.region.zones], priority: rule.priority)
    ]
    return bulletin
  }
}

extension Books {
  /// A band's own area, or else the zones of its first scheme that has any loaded.
  func place(_ band: Bulletin.Band, without ended: Set<ZoneName> = []) throws -> (area: Area?, missing: [ZoneName]) {
    if let area = band.area, !area.polygons.isEmpty || area.circles.contains(where: { $0.radius > 0 }) {
      return (area, [])
    }
    for scheme in band.zones {
      let found = try scheme.filter { !ended.contains($0) }.map { (name: $0, area: try zone($0)) }
      let areas = found.compactMap(\.area)
      if !areas.isEmpty { return (Area(uniting: areas), found.filter { $0.area == nil }.map(\.name)) }
    }
    return (nil, band.zones.first ?? [])
  }

  /// Nil if that cannot be told, because the band cannot be placed.
  fileprivate func band(_ band: Bulletin.Band, touches region: Region) throws -> Bool? {
    let own = try region.area ?? Area(uniting: region.zones.compactMap(zone))
    if let area = try place(band).area, !own.isEmpty { return area.touches(own) }
    let comparable = band.zones.joined().filter { code in region.zones.contains { $0.scheme == code.scheme } }
    return comparable.isEmpty ? nil : comparable.contains(where: region.zones.contains)
  }
}
