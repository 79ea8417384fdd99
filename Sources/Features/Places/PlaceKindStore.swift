import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var placeKinds: PlaceKindStore { PlaceKindStore(transaction: self) }
}

/// The kinds that have places. Each has a version, by which every node knows whether its index is up to date, and a
/// list of its latest changes, by which a node catches up.
struct PlaceKindStore: TransactionScoped {
  struct Version {
    let kind: String
    let version: String
  }

  private struct Change {
    let formerVersion: String
    let version: String
    let places: [Place.ID]
  }

  private static let kindLimit = 200
  /// The changes that are kept, of all kinds together. A node that is further behind reads the whole kind again.
  private static let keptChanges: Int64 = 5000

  let transaction: AppTransaction

  /// Of one kind, or of all in order of kind.
  func versions(of kind: String?) throws -> [Version] {
    let restriction: SQL = kind.map { "WHERE kind = \($0)" } ?? ""
    return try sql.all("SELECT kind, version FROM place_kinds \(restriction) ORDER BY kind") { row in
      try Version(kind: row["kind"], version: row["version"])
    }
  }

  /// The places that changed between two versions of a kind. Nil if the kept changes do not lead from one to the other.
  func changedPlaces(of kind: String, from start: String, to end: String) throws -> Set<Place.ID>? {
    guard let first: Int64 = try sql.value("SELECT id FROM place_changes WHERE former_version = \(start)") else {
      return nil
    }
    let changes = try sql.all(
      "SELECT former_version, version, places FROM place_changes WHERE kind = \(kind) AND id >= \(first) ORDER BY id"
    ) { row in
      try Change(formerVersion: row["former_version"], version: row["version"], places: row.decoded("places"))
    }
    var places = Set<Place.ID>()
    var reached = start
    for change in changes {
      guard change.formerVersion == reached else { return nil }
      places.formUnion(change.places)
      reached = change.version
      if reached == end { return places }
    }
    return nil
  }

  /// The version, which no other node can change until this transaction ends.
  func lockVersion(of kind: String) throws -> String? {
    try sql.value("SELECT version FROM place_kinds WHERE kind = \(kind) {for update}")
  }

  /// Makes every node read some places of a kind again. The version is random, so one that was rolled back never comes
  /// again.
  @discardableResult func startNewVersion(of kind: String, changing places: [Place.ID]) throws -> String {
    guard try sql.count("SELECT COUNT(*) FROM place_kinds WHERE kind <> \(kind)") < Self.kindLimit else {
      throw Problem.conflict("There are \(Self.kindLimit) kinds of place, which is the limit.", code: "too_many")
    }
    let version = Bytes.random(8).hex
    // This adds a new kind or locks a known one, so that its changes are numbered in the order of their commits.
    let formerVersion: String? = try sql.value(
      """
      INSERT INTO place_kinds VALUES (\(kind), \(version))
      ON CONFLICT (kind) DO UPDATE SET version = place_kinds.version RETURNING version
      """)
    guard let formerVersion, formerVersion != version else { return version }
    try sql.run("UPDATE place_kinds SET version = \(version) WHERE kind = \(kind)")
    try keep(Change(formerVersion: formerVersion, version: version, places: places), of: kind)
    return version
  }

  /// Follows a change to some places, which may have left their kind without any.
  func noteChange(of kind: String, changing places: [Place.ID]) throws {
    try startNewVersion(of: kind, changing: places)
    try sql.run(
      "DELETE FROM place_kinds WHERE kind = \(kind) AND NOT EXISTS (SELECT 1 FROM places WHERE kind = \(kind))")
  }

  private func keep(_ change: Change, of kind: String) throws {
    let id = try sql.insert(
      """
      INSERT INTO place_changes (kind, former_version, version, places)
      VALUES (\(kind), \(change.formerVersion), \(change.version), \(json: change.places))
      """)
    let old: SQL = "SELECT id FROM place_changes WHERE id <= \(id - Self.keptChanges) {skip locked}"
    try sql.run("DELETE FROM place_changes WHERE id IN (\(old))")
  }
}
