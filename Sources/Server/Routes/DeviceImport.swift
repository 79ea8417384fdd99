import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Reads a file of devices as it arrives, stores the good rows and remembers the bad ones.
struct DeviceImport {
  private static let columns = [
    "token": ["devicetoken", "pushtoken", "apnstoken"], "app": [], "platform": [], "environment": ["env"],
    "language": ["lang", "locale"], "topics": ["topic"], "state": [], "id": [], "lat": ["latitude"],
    "lon": ["lng", "long", "longitude"],
  ]
  /// Bad rows that are listed. Further ones are only counted.
  private static let listLimit = 10_000
  /// Rows are stored in order of token from a buffer this large. The index is in that order, so each commit rewrites
  /// a few neighbouring pages and not one page for each row.
  private static let bufferSize = 50_000, sliceSize = 1000

  private let keeper: Bookkeeper
  private let now: Instant
  private let defaults: [JSON.Member]
  private var reader = TableReader(columns: columns, key: "token")
  private var buffer: [Registration] = []
  private var rejected: [JSON] = []
  private var imported = 0, rejectedCount = 0

  /// `defaults` stand in for what a row leaves out.
  init(into keeper: Bookkeeper, defaults: Field, at now: Instant) {
    (self.keeper, self.defaults, self.now) = (keeper, defaults.json.members ?? [], now)
  }

  mutating func read(_ chunk: Bytes, isLast: Bool = false) async throws {
    for record in try reader.read(chunk, isLast: isLast) {
      do { buffer.append(try registration(record.content.get())) } catch {
        rejectedCount += 1
        if rejected.count < Self.listLimit { rejected.append(["line": record.line, "reason": error.detail]) }
      }
    }
    guard isLast || buffer.count >= Self.bufferSize else { return }
    var rows = exchange(&buffer, with: [])
    if rows.count > Self.sliceSize {
      rows = rows.enumerated().map { (key: UInt32(bigEndianBytes: $1.token?.prefix(4) ?? []), index: $0) }.sorted(by: <)
        .map { rows[$0.index] }
    }
    for slice in rows.chunks(of: Self.sliceSize) {
      try await keeper.write(.bulk) { books in for row in slice { try books.importDevice(row) } }
      imported += slice.count
    }
  }

  mutating func finish() async throws -> JSON {
    try await read([], isLast: true)
    return [
      "imported": imported, "rejected": rejected, "rejected_count": rejectedCount,
      "ignored_columns": reader.ignoredColumns,
    ]
  }

  private func registration(_ row: Field) throws(Problem) -> Registration {
    var json = try row.isTextual ? row.json : row.only(Self.columns.keys.sorted()).json
    for member in defaults where row[member.name] == nil { json[member.name] = member.value }
    _ = try row.required("token")
    var registration = try Registration(Field(json, isTextual: row.isTextual), in: keeper.installation, assuming: .apns)
    if row["lat"] != nil || row["lon"] != nil { registration.location = Fix(try Coordinate(row), time: now) }
    guard let state = row["state"] else { return registration }
    guard let known = Device.State.allCases.first(where: { "\($0)" == state.json.string?.lowercased() }) else {
      throw state.refusal("must be active, suspended or gone.")
    }
    registration.state = known
    return registration
  }
}
