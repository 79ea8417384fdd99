import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var guides: GuideStore { GuideStore(transaction: self) }
}

struct GuideStore: TransactionScoped {
  private static let topicLimit = 1000

  let transaction: AppTransaction

  // MARK: Reading

  /// The subjects that are no place, in order of name.
  func topics() throws -> [String] {
    try sql.values(
      "SELECT DISTINCT subject FROM guides WHERE place_id IS NULL ORDER BY subject LIMIT \(Self.topicLimit)")
  }

  /// Those of `places` that have a guide.
  func placesWithGuide(among places: [Place.ID]) throws -> [Place.ID] {
    try sql.values("SELECT DISTINCT place_id FROM guides WHERE place_id \(in: places)")
  }

  /// The edition that suits a reader best, and among equals the oldest.
  func best(about subject: String, language: String?, level: GuideLevel) throws -> Guide? {
    let stored = try sql.all("SELECT id, language, level FROM guides WHERE subject = \(subject) ORDER BY id") {
      row -> (id: Guide.ID, edition: GuideEdition) in
      try (row["id"], GuideEdition(language: row["language"], level: row["level"]))
    }
    let languages = Set(stored.map(\.edition.language))
    let best = stored.min { one, other in
      one.edition.rank(forLanguage: language, among: languages, level: level)
        < other.edition.rank(forLanguage: language, among: languages, level: level)
    }
    guard let best, var guide = try select("id = \(best.id)").first else { return nil }
    guide.editions = stored.map(\.edition)
    return guide
  }

  /// In order of id.
  func list(after: Guide.ID, limit: Int) throws -> [Guide] {
    try select("id > \(after) ORDER BY id LIMIT \(limit)")
  }

  /// A text that changes whenever any guide does. Each save makes a new row, so the count and the highest id tell.
  func version() throws -> String {
    let count = try sql.count("SELECT COUNT(*) FROM guides")
    let highest: Guide.ID? = try sql.value("SELECT MAX(id) FROM guides")
    return "\(count) \(highest ?? .lowest)"
  }

  private func select(_ condition: SQL) throws -> [Guide] {
    try sql.all("SELECT id, subject, language, level, content FROM guides WHERE \(condition)") { row in
      let edition = try GuideEdition(language: row["language"], level: row["level"])
      return try Guide(id: row["id"], subject: row["subject"], edition: edition, content: row.decoded("content"))
    }
  }

  // MARK: Changing

  /// Adds an edition, or replaces it.
  func save(_ draft: GuideDraft, about subject: String, as edition: GuideEdition) throws {
    let place = try ids.parse(subject, as: Place.self).map(transaction.places.get)
    let content = GuideContent(
      title: draft.title, text: draft.text, steps: draft.steps.isEmpty ? nil : draft.steps, facts: draft.facts,
      media: try draft.media.map(attachment))
    // With the lock, ids rise in the order of their commits, which `version` relies on.
    try sql.lock("guides")
    try remove(edition, about: subject)
    let id = try sql.insert(
      """
      INSERT INTO guides (subject, language, level, place_id, content)
      VALUES (\(subject), \(edition.language), \(edition.level), \(place?.id), \(json: content))
      """, as: Guide.self)
    for file in Set(draft.media.map(\.file)) {
      try transaction.guideFiles.noteUse(of: file, by: id)
    }
  }

  /// - Returns: False if there was no such edition.
  @discardableResult func remove(_ edition: GuideEdition, about subject: String) throws -> Bool {
    let removed = try sql.run(
      "DELETE FROM guides WHERE subject = \(subject) AND language = \(edition.language) AND level = \(edition.level)")
    return removed == 1
  }

  private func attachment(_ wanted: GuideDraft.Attachment) throws -> GuideContent.Attachment {
    guard let type = try transaction.guideFiles.lockType(of: wanted.file) else {
      throw Problem.invalid("`media` names a file that is gone. Upload it again.")
    }
    return GuideContent.Attachment(id: ids.text(wanted.file), type: type, caption: wanted.caption)
  }
}
