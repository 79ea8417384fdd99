import TocsinDatabase
import TocsinSupport

extension Transaction {
  /// Rows that a search reads in one query.
  private static let rowsSearchedAtOnce = 500

  /// Finds the rows whose words hold `text`, whatever their case and accents. The comparison is made here, since the
  /// two databases would each make it in another way.
  /// - Parameter rows: Selects the columns `position` and `words` in the order of the list, beyond a position.
  /// - Returns: The positions of the first `limit` matches.
  func search<Position: SQLDecodable>(for text: String, from start: Position, limit: Int, in rows: (Position) -> SQL)
    throws -> [Position]
  {
    let wanted = text.folded
    var matches: [Position] = []
    var position = start
    var rowsRead = Self.rowsSearchedAtOnce
    while rowsRead == Self.rowsSearchedAtOnce, matches.count < limit {
      rowsRead = 0
      try each("\(rows(position)) LIMIT \(Self.rowsSearchedAtOnce)") { row in
        rowsRead += 1
        position = try row["position"]
        let words: String? = try row["words"]
        if words?.folded.utf8.firstRange(of: wanted.utf8) != nil { matches.append(position) }
      }
    }
    return Array(matches.prefix(limit))
  }

  /// For a migration: folds a table's column `folded` again, once `String.folded` takes off more than it did.
  package func refold(table: SQL) throws {
    var changes: [Int64: String] = [:]
    try each("SELECT id, folded FROM \(table) WHERE folded IS NOT NULL") { row in
      let stored: String = try row["folded"]
      if stored.folded != stored { changes[try row["id"]] = stored.folded }
    }
    for (id, folded) in changes {
      try run("UPDATE \(table) SET folded = \(folded) WHERE id = \(id)")
    }
  }
}
