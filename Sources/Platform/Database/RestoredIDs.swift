import Glibc
import TocsinSupport

/// After a restore, the ids that were given out since the backup are not known, and none of them may be given out again.
/// So every table goes on from a number that follows from the time, and that rises faster than any table can grow.
package enum RestoredIDs {
  /// The start of 2026, in seconds since 1970.
  private static let origin: Int64 = 1_767_225_600
  private static let idsForEachSecond: Int64 = 1 << 20

  /// Moves the ids of a SQLite file on.
  static func start(in file: Transaction) throws {
    // Two restores must not fall into one second.
    let second = SystemClock().now.seconds + 1
    while SystemClock().now.seconds < second { usleep(10_000) }
    let first = (second - origin) * idsForEachSecond
    try file.run(
      """
      INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_schema
      WHERE type = 'table' AND sql LIKE '%AUTOINCREMENT%' AND name NOT IN (SELECT name FROM sqlite_sequence)
      """)
    // The second term holds on a machine whose clock is behind.
    try file.run("UPDATE sqlite_sequence SET seq = MAX(\(first), seq + \(idsForEachSecond))")
  }

  /// A number that fits into 32 bits, and that rises with the id. It is the id itself until there has been a restore.
  package static func shortened(_ id: Int64) -> Int64 {
    guard id > Int32.max else { return id }
    let (seconds, count) = id.quotientAndRemainder(dividingBy: idsForEachSecond)
    return seconds + count
  }
}
