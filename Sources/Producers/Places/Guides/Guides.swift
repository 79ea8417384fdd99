import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// How much a reader knows, from least to most.
enum Level: String, CaseIterable, Sendable, SQLBindable, JSONRepresentable {
  case child, adult, student, advanced, expert

  /// Itself, then the simpler ones, then the harder ones.
  var fallbacks: [Level] {
    [self] + Self.allCases.prefix { $0 != self }.reversed() + Self.allCases.drop { $0 != self }.dropFirst()
  }
}

/// One language and one level of what a place or a topic has to say.
struct Guide: Sendable {
  let title: String, text: String
  let facts: [JSON]
  let media: [(file: Int64, caption: String?)]

  init(_ fields: Field, ids: PublicIDs) throws {
    title = try fields.only(["title", "text", "facts", "media"]).required("title").string(limit: 200)
    text = try fields["text"]?.string(limit: 50_000, mayBeEmpty: true) ?? ""
    facts =
      try fields["facts"]?.list(limit: 50, mayBeEmpty: true).map {
        [
          "name": try $0.only(["name", "value"]).required("name").string(limit: 200),
          "value": try $0.required("value").string(limit: 1000),
        ]
      } ?? []
    media =
      try fields["media"]?.list(limit: 20, mayBeEmpty: true).map { item in
        guard let file = ids.row(.file, try item.only(["id", "caption", "type"]).required("id").string(limit: 100))
        else {
          throw item.refusal("must have the `id` that POST /v1/guide-media gave.")
        }
        return (file, try item["caption"]?.string(limit: 500, mayBeEmpty: true).nonEmpty)
      } ?? []
  }
}

extension Books {
  func save(_ guide: Guide, of subject: String, language: String, level: Level) throws {
    let place = ids.row(.place, subject)
    if let place { _ = try view(ofPlace: place) }
    let media: [JSON] = try guide.media.map { file, caption in
      guard let type = try db.first("SELECT type FROM guide_files WHERE id = \(file) {for share}", { $0.text(0) })
      else {
        throw Problem.invalid("`media` names a file that is gone. Upload it again.")
      }
      return ["id": ids.text(.file, file), "type": type, "caption": caption]
    }
    let content: JSON = ["title": guide.title, "text": guide.text, "facts": guide.facts, "media": media]
    // Each version is a new row, so the highest id and the count tell whether any guide has changed.
    try db.lock("guides")
    _ = try deleteGuide(of: subject, language: language, level: level)
    let id = try db.insert(
      "INSERT INTO guides (subject, language, level, place_id, content) VALUES (\(subject), \(language), \(level), \(place), \(content.description))"
    )
    for file in Set(guide.media.map(\.file)) { try db.run("INSERT INTO guide_uses VALUES (\(file), \(id))") }
  }

  func deleteGuide(of subject: String, language: String, level: Level) throws -> Bool {
    try db.run("DELETE FROM guides WHERE subject = \(subject) AND language = \(language) AND level = \(level)") == 1
  }

  func guides(where condition: SQL) throws -> [(id: Int64, view: JSON)] {
    try db.all("SELECT id, subject, language, level, content FROM guides WHERE \(condition)") { row in
      var view = try JSON(parsing: row.text(4))
      (view["subject"], view["language"], view["level"]) = (row.text(1).json, row.text(2).json, row.text(3).json)
      return (row.int64(0), view)
    }
  }

  /// The language counts before the level: the reader's, another of its family, English, and then any.
  func guide(of subject: String, language: String?, level: Level) throws -> JSON? {
    let editions = try db.all("SELECT id, language, level FROM guides WHERE subject = \(subject) ORDER BY id") {
      (id: $0.int64(0), language: $0.text(1), level: try $0.choice(2) as Level)
    }
    let wanted = Language.fallbacks(of: language)
    let ranks = editions.map { edition in
      let base = Language.fallbacks(of: edition.language).last
      let rank = wanted.firstIndex(of: edition.language) ?? (base == wanted.last ? 10 : base == "en" ? 11 : 12)
      return (rank, level.fallbacks.firstIndex(of: edition.level) ?? 0, edition.id)
    }
    guard let best = ranks.min(by: <), var view = try guides(where: "id = \(best.2)").first?.view else { return nil }
    view["editions"] = editions.map { ["language": $0.language, "level": $0.level] as JSON }.json
    return view
  }

  /// Tells a device that opted in of the nearest place with a guide that it has not heard of for a day.
  func greet(_ device: Int64, at fix: Fix?) throws {
    guard let fix, !fix.isNoise, fix.accuracy <= 50, fix.time > now - 300,
      let level = try db.first(
        "SELECT level FROM visitors WHERE device_id = \(device) {for update}", { try $0.choice(0) as Level })
    else { return }
    let near = try db.all(
      """
      SELECT id, lat, lon, outline FROM places WHERE id \(in: candidates(of: nil, within: Facing.range, of: fix.position, onlyOutlines: false))
      AND EXISTS (SELECT 1 FROM guides WHERE place_id = places.id)
      AND NOT EXISTS (SELECT 1 FROM visits WHERE device_id = \(device) AND place_id = places.id AND at > \(now - 86400))
      """
    ) { row in
      let outline = try row.optional(3, row.area)
      let point = try outline?.nearestEdge(to: fix.position) ?? row.coordinate(1)
      return (
        distance: outline?.contains(fix.position) == true ? 0 : fix.position.distance(to: point), id: row.int64(0)
      )
    }
    guard let (distance, place) = near.min(by: <), distance <= Facing.range, case let subject = ids.text(.place, place),
      let guide = try guide(of: subject, language: self.device(device)?.language, level: level)
    else { return }
    try db.run(
      "INSERT INTO visits VALUES (\(device), \(place), \(now)) ON CONFLICT (device_id, place_id) DO UPDATE SET at = excluded.at"
    )
    let title = guide["title"]?.string ?? ""
    var content = Content(
      Text(title: title, body: guide["text"]?.string?.nonEmpty?.cut(to: 200) ?? title), kind: "place")
    content.data = ["place": subject]
    var draft = Draft(.low, content, to: Audience(devices: [device]))
    (draft.isPersonal, draft.lifetime) = (true, 900)
    try publish(draft, by: .system)
  }

  /// Removes visits that no longer count, and files that no guide uses.
  package func pruneGuides() throws -> Bool {
    try db.run(
      "DELETE FROM visits WHERE (device_id, place_id) IN (SELECT device_id, place_id FROM visits WHERE at < \(now - 86400) LIMIT 500)"
    )
      + db.run(
        """
        DELETE FROM guide_files WHERE id IN (SELECT id FROM guide_files f WHERE added_at < \(now - 86400)
          AND NOT EXISTS (SELECT 1 FROM guide_uses WHERE file_id = f.id) LIMIT 1)
        """) > 0
  }
}
