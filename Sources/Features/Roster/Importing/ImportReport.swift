import TocsinFeatureKit
import TocsinFiles

/// What an import has done, or would do.
struct ImportReport: RejectionListing, Encodable, Sendable {
  var created = 0
  var updated = 0
  var unchanged = 0
  var removed = 0
  /// The first few.
  var removedNames: [String] = []
  var needsForce = false
  var rejected: [CellRejection] = []
  var rejectedCount = 0
  var notes: [String] = []
  private(set) var encoding = ""
  private(set) var ignoredColumns: [String] = []
  /// The heading that each column was read from.
  var columns: [String: String] = [:]

  mutating func add(_ reading: FileReading) {
    encoding = reading.encoding
    ignoredColumns = reading.ignoredColumns
    notes = reading.notes + notes
  }
}
