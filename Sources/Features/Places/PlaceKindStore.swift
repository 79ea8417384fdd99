import TocsinDatabase
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var placeKinds: PlaceKindStore { PlaceKindStore(transaction: self) }
}

/// The kinds that have places. Each has a version, by which every node knows whether its index is up to date.
struct PlaceKindStore: TransactionScoped {
  struct Version {
    let kind: String
    let version: String
  }

  private static let kindLimit = 200

  let transaction: AppTransaction

  /// Of one kind, or of all in order of kind.
  func versions(of kind: String?) throws -> [Version] {
    let restriction: SQL = kind.map { "WHERE kind = \($0)" } ?? ""
    return try sql.all("SELECT kind, version FROM place_kinds \(restriction) ORDER BY kind") { row in
      try Version(kind: row["kind"], version: row["version"])
    }
  }

  /// The version, which no other node can change until this transaction ends.
  func lockVersion(of kind: String) throws -> String? {
    try sql.value("SELECT version FROM place_kinds WHERE kind = \(kind) {for share}")
  }

  /// Makes every node read a kind again. The version is random, so one that was rolled back never comes again.
  @discardableResult func startNewVersion(of kind: String) throws -> String {
    guard try sql.count("SELECT COUNT(*) FROM place_kinds WHERE kind <> \(kind)") < Self.kindLimit else {
      throw Problem.conflict("There are \(Self.kindLimit) kinds of place, which is the limit.", code: "too_many")
    }
    let version = Bytes.random(8).hex
    try sql.run(
      "INSERT INTO place_kinds VALUES (\(kind), \(version)) ON CONFLICT (kind) DO UPDATE SET version = excluded.version"
    )
    return version
  }

  /// Follows a change to a kind's places, which may have left it without any.
  func noteChange(of kind: String) throws {
    try startNewVersion(of: kind)
    try sql.run(
      "DELETE FROM place_kinds WHERE kind = \(kind) AND NOT EXISTS (SELECT 1 FROM places WHERE kind = \(kind))")
  }
}
