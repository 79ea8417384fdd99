/// One numbered step of the schema. A released migration is never edited.
package struct Migration: Sendable {
  package let number: Int
  package let name: String
  let script: String
  let extras: [Dialect: String]
  let conversion: (@Sendable (Transaction) throws -> Void)?

  /// - Parameters:
  ///   - extras: What the two databases cannot share, such as triggers.
  ///   - conversion: A change of the rows that SQL cannot express. It runs after the scripts.
  package init(
    _ number: Int, _ name: String, _ script: String = "", extras: [Dialect: String] = [:],
    conversion: (@Sendable (Transaction) throws -> Void)? = nil
  ) {
    self.conversion = conversion
    self.number = number
    self.name = name
    self.script = script
    self.extras = extras
  }
}

extension Transaction {
  /// Applies the migrations that this database lacks, and refuses one from a newer release.
  package func migrate(to migrations: [Migration]) throws {
    // On a database that has the first of two with one number, the second would be passed over in silence.
    for (number, alike) in Dictionary(grouping: migrations, by: \.number) where alike.count > 1 {
      throw DatabaseError.failed("Two migrations have the number \(number).")
    }
    // Nodes that start together take turns, and all but the first find nothing to do.
    try lock("migrations")
    try script("CREATE TABLE IF NOT EXISTS migrations (number {key}, name TEXT NOT NULL, applied_at BIGINT NOT NULL)")
    let applied = try appliedMigrations(knowing: migrations)
    let missing = migrations.filter { !applied.contains($0.number) }
    for migration in missing.sorted(by: { $0.number < $1.number }) {
      if !migration.script.isEmpty { try script(migration.script) }
      if let extra = migration.extras[dialect] { try script(extra) }
      try migration.conversion?(self)
      try run("INSERT INTO migrations VALUES (\(migration.number), \(migration.name), \(now))")
    }
  }

  /// The numbers of the migrations that were applied. It throws if one is not among `migrations`.
  package func appliedMigrations(knowing migrations: [Migration]) throws -> Set<Int> {
    guard try hasMigrationsTable() else { return [] }
    let applied = Set(try values("SELECT number FROM migrations", as: Int.self))
    let known = migrations.map(\.number)
    if let unknown = applied.subtracting(known).max() {
      throw DatabaseError.failed(
        "The database was written by a newer release of Tocsin: it has migration \(unknown), and this release knows "
          + "\(known.max() ?? 0). Upgrade Tocsin, or restore a backup from before the upgrade.")
    }
    return applied
  }

  func hasMigrationsTable() throws -> Bool {
    switch dialect {
    case .sqlite: try exists("SELECT 1 FROM sqlite_schema WHERE name = 'migrations'")
    case .postgres: try exists("SELECT 1 WHERE to_regclass('migrations') IS NOT NULL")
    }
  }
}
