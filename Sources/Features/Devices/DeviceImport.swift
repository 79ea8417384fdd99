import TocsinFeatureKit
import TocsinFiles
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Reads a file of devices as it arrives, stores the good rows and remembers the bad ones.
struct DeviceImport {
  struct Report: RejectionListing, Encodable, Sendable {
    static let listLimit = 10_000

    var imported = 0
    /// The first of the bad rows.
    var rejected: [Rejection] = []
    var rejectedCount = 0
  }

  static let route = Route("POST", "/v1/devices/import", .role(.admin), handler: importBody)

  /// Each column, with the other headings that mean it.
  private static let columns: [String: [String]] = [
    "token": ["devicetoken", "pushtoken", "apnstoken"], "app": [], "platform": [], "environment": ["env"],
    "language": ["lang", "locale"], "topics": ["topic"], "state": [], "id": [], "lat": ["latitude"],
    "lon": ["lng", "long", "longitude"],
  ]
  /// The columns in which a word such as "none" can only mean that there is no value.
  private static let wordlessColumns = ["lat", "lon", "language", "environment", "platform", "state"]
  /// The platform of a row that names none.
  private static let usualPlatform = Platform.apns
  /// Rows are stored in order of token from a buffer this large. The index is in that order, so each commit rewrites
  /// a few neighbouring pages and not one page for each row.
  private static let rowsInBuffer = 100_000
  private static let rowsInCommit = 1000

  private let database: AppDatabase
  private let now: Instant
  private let defaults: [JSON.Member]
  private var reader: TableReader
  private var topicSpellings: TopicSpellings
  private var buffer: [ImportedDevice] = []
  /// The buffer before this one, which is stored while this one is read.
  private var storing: Task<Void, any Error>?
  private var report = Report()

  private static func importBody(_ request: RequestContext) async throws -> Response {
    let query = try request.query("app", "environment", "charset", "layer")
    var file = try await TableUpload(request, options: FileOptions(query))
    let topicSpellings = try await request.database.read(.bulk) { try TopicSpellings(in: $0) }
    var job = DeviceImport(
      into: request.database, query: query, charset: file.charset, topicSpellings: topicSpellings, at: request.now)
    let report: Report
    do {
      while let chunk = try await file.next() { try await job.read(chunk) }
      report = try await job.finish()
    } catch {
      throw file.reading.explaining(error)
    }
    var reading = file.reading(by: job.reader)
    reading.notes += job.topicSpellings.notes
    let detail = ["imported": report.imported, "rejected": report.rejectedCount]
    try await request.database.write { try $0.audit.record("device.import", detail: detail, by: request.principal) }
    return try request.answer(Merged(report, reading))
  }

  /// - Parameter query: Its `app` and `environment` stand in for what a row leaves out.
  private init(
    into database: AppDatabase, query: Field, charset: Charset?, topicSpellings: TopicSpellings, at now: Instant
  ) {
    self.database = database
    defaults = query.json.members?.filter { Self.columns[$0.name] != nil } ?? []
    reader = TableReader(columns: Self.columns, key: "token", charset: charset)
    self.topicSpellings = topicSpellings
    self.now = now
  }

  mutating func read(_ chunk: Bytes) async throws {
    try parse(chunk, isLast: false)
    if buffer.count >= Self.rowsInBuffer { try await storeBuffer() }
  }

  mutating func finish() async throws -> Report {
    try parse([], isLast: true)
    try await storeBuffer()
    try await storing?.value
    return report
  }

  private mutating func parse(_ chunk: Bytes, isLast: Bool) throws {
    for record in try reader.read(chunk, isLast: isLast) {
      do {
        buffer.append(try ImportedDevice(registration(record.content.get())))
      } catch {
        report.reject(Rejection(line: record.line, reason: error.detail))
      }
    }
  }

  private mutating func registration(_ written: Field) throws(Problem) -> Registration {
    let row = Self.withoutEmptyCells(written)
    // A spreadsheet's unknown columns are reported and passed over, but an unknown member of JSON is an error.
    if !row.isTextual { try row.only(Self.columns.keys.sorted()) }
    _ = try row.required("token")
    var completed = row.json
    for member in defaults where row[member.name] == nil {
      completed[member.name] = member.value
    }
    var registration = try Registration(
      Field(completed, isTextual: row.isTextual), in: database.installation, assuming: Self.usualPlatform)
    if row["lat"] != nil || row["lon"] != nil { registration.location = Fix(try Coordinate(row), time: now) }
    if let state = row["state"] { registration.state = try Self.state(state) }
    registration.topics = registration.topics.map { topicSpellings.joined($0).sorted() }
    return registration
  }

  private static func withoutEmptyCells(_ row: Field) -> Field {
    func isEmpty(_ cell: JSON.Member) -> Bool {
      cell.value.string.map(EmptyCell.isMarkOrWord) == true && wordlessColumns.contains(cell.name)
    }
    guard let cells = row.json.members, cells.contains(where: isEmpty) else { return row }
    return Field(.object(cells.filter { !isEmpty($0) }), isTextual: row.isTextual)
  }

  private static func state(_ field: Field) throws(Problem) -> Device.State {
    let name = field.json.string?.lowercased()
    guard let state = Device.State.allCases.first(where: { $0.name == name }) else {
      throw field.refusal("must be active, suspended, gone or direct.")
    }
    return state
  }

  /// Waits until the buffer before is stored, and starts to store this one.
  private mutating func storeBuffer() async throws {
    let isLarge = buffer.count > Self.rowsInCommit
    let rows = isLarge ? Self.inOrderOfToken(buffer) : buffer
    buffer = []
    try await storing?.value
    report.imported += rows.count
    storing = Task { [database] in
      for slice in rows.chunks(of: Self.rowsInCommit) {
        try await database.write(.bulk) { transaction in
          // The devices of a small file get their ids in the order of its rows.
          guard isLarge else { return try slice.forEach(transaction.devices.importOne) }
          try transaction.devices.importDevices(slice)
        }
      }
    }
  }

  /// Only the start of a token counts, and rows with the same start keep the order of the file.
  private static func inOrderOfToken(_ rows: [ImportedDevice]) -> [ImportedDevice] {
    let startsAndPlaces = rows.indices.map { place in
      let start = UInt32(bigEndianBytes: rows[place].token?.prefix(4) ?? [])
      return UInt64(start) << 32 | UInt64(place)
    }
    return startsAndPlaces.sorted().map { rows[Int(UInt32(truncatingIfNeeded: $0))] }
  }
}
