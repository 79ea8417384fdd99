import TocsinCPostgres
import TocsinSupport

/// The rows that PostgreSQL returned, in its binary format.
final class PostgresResult: Row {
  private let handle: OpaquePointer?
  private var row: Int32 = 0

  init(_ handle: OpaquePointer?) { self.handle = handle }

  deinit { PQclear(handle) }

  /// The number of rows that the statement changed.
  var changes: Int {
    guard let digits = PQcmdTuples(handle) else { return 0 }
    return Int(String(cString: digits)) ?? 0
  }

  func forEachRow(_ body: (Row) throws -> Void) rethrows {
    guard PQntuples(handle) > 0 else { return }
    names = (0..<PQnfields(handle)).map { String(cString: PQfname(handle, $0)) }
    for index in 0..<PQntuples(handle) {
      row = index
      try body(self)
    }
  }

  override func isNull(_ column: Int) -> Bool { PQgetisnull(handle, row, Int32(column)) == 1 }

  override func int64(_ column: Int) -> Int64 {
    let bytes = raw(column)
    if typeID(of: column) == PostgresType.numeric { return Self.wholePart(ofNumeric: bytes) }
    if bytes.count == 8 { return bytes.loadUnaligned(as: Int64.self).bigEndian }
    // A narrower integer is shifted up and back, which extends its sign.
    let unusedBits = 64 - 8 * min(8, bytes.count)
    return (Int64(bigEndianBytes: bytes) << unusedBits) >> unusedBits
  }

  override func double(_ column: Int) -> Double {
    let number = int64(column)
    guard typeID(of: column) == PostgresType.float8 else { return Double(number) }
    return Double(bitPattern: UInt64(bitPattern: number))
  }

  override func append(_ column: Int, to bytes: inout Bytes) { bytes.append(contentsOf: raw(column)) }

  override func text(_ column: Int) -> String { String(decoding: raw(column), as: UTF8.self) }

  private func typeID(of column: Int) -> Oid { PQftype(handle, Int32(column)) }

  private func raw(_ column: Int) -> UnsafeRawBufferPointer {
    let start = PQgetvalue(handle, row, Int32(column))
    let count = PQgetlength(handle, row, Int32(column))
    return UnsafeRawBufferPointer(start: start, count: Int(count))
  }

  /// `SUM` of whole numbers comes as NUMERIC: a count, a weight, a sign, a scale, and digits in base 10,000.
  private static func wholePart(ofNumeric bytes: UnsafeRawBufferPointer) -> Int64 {
    let words = stride(from: 0, to: bytes.count - 1, by: 2).map { Int16(bigEndianBytes: bytes[$0..<$0 + 2]) }
    var digits = words.dropFirst(4)
    guard !digits.isEmpty else { return 0 }
    // The weight is the power of 10,000 for which the first digit stands.
    let weight = Int(words[1])
    let isNegative = words[2] != 0
    guard weight >= 0 else { return 0 }
    var magnitude: Int64 = 0
    for _ in 0...weight {
      // Zeros at the end are not sent.
      let digit = digits.popFirst() ?? 0
      magnitude = magnitude &* 10_000 &+ Int64(digit)
    }
    return isNegative ? 0 &- magnitude : magnitude
  }
}
