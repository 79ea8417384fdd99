import TocsinFiles

/// What an import has done, or would do.
struct ImportReport: Encodable, Sendable {
  /// Bad rows that are listed. Further ones are only counted.
  private static let listLimit = 1000

  var created = 0
  var updated = 0
  var unchanged = 0
  var removed = 0
  /// The first few.
  var removedNames: [String] = []
  var needsForce = false
  private(set) var rejected: [Rejection] = []
  private(set) var rejectedCount = 0
  var notes: [String] = []
  private(set) var encoding = ""
  private(set) var ignoredColumns: [String] = []
  /// The heading that each column was read from.
  var columns: [String: String] = [:]

  mutating func add(_ rejections: [Rejection]) {
    rejectedCount += rejections.count
    rejected += rejections.prefix(Self.listLimit - rejected.count)
  }

  mutating func add(_ reading: FileReading) {
    encoding = reading.encoding
    ignoredColumns = reading.ignoredColumns
    notes = reading.notes + notes
  }
}
