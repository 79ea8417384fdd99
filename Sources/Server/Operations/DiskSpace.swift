import TocsinDatabase
import TocsinModel
import TocsinSupport

extension DatabaseLocation {
  private static let mebibyte = 1 << 20
  /// Free bytes below which the disk counts as full. SQLite can go on for a while inside a log that it has already
  /// grown, and would then fail in the middle of an alert.
  private static let fullDisk = mebibyte
  private static let lowDisk = 256 * mebibyte

  /// Nil for PostgreSQL, whose disk only a failing write can show.
  private var freeBytes: Int? {
    guard case .sqlite(let path) = self else { return nil }
    return File.freeBytes(at: File.folder(of: path))
  }

  var isDiskFull: Bool { freeBytes ?? .max < Self.fullDisk }

  var diskWarning: Warning? {
    guard let freeBytes, freeBytes < Self.lowDisk else { return nil }
    let left = freeBytes / Self.mebibyte
    return .gap("disk_low", "The database's disk has \(left) MiB left. When it is full, no alert is accepted.")
  }
}
