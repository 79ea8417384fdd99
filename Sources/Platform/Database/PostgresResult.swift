import TocsinCPostgres
import TocsinSupport

/// The rows that PostgreSQL returned, in its binary format.
final class PostgresResult: Row {
  private let handle: OpaquePointer?
  private var row: Int32 = 0

  init(_ handle: OpaquePointer?) { self.handle = handle }

  deinit { PQclear(handle) }

  var changes: Int { PQcmdTuples(handle).flatMap { Int(String(cString: $0)) } ?? 0 }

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
    if PQftype(handle, Int32(column)) == TypeID.numeric { return Self.wholeNumeric(bytes) }
    if bytes.count == 8 { return bytes.loadUnaligned(as: Int64.self).bigEndian }
    let unusedBits = 64 - 8 * min(8, bytes.count)
    return (Int64(bigEndianBytes: bytes) << unusedBits) >> unusedBits
  }

  override func double(_ column: Int) -> Double {
    let number = int64(column)
    return PQftype(handle, Int32(column)) == TypeID.float8
      ? Double(bitPattern: UInt64(bitPattern: number)) : Double(number)
  }

  override func append(_ column: Int, to bytes: inout Bytes) { bytes.append(contentsOf: raw(column)) }

  override func text(_ column: Int) -> String { String(decoding: raw(column), as: UTF8.self) }

  private func raw(_ column: Int) -> UnsafeRawBufferPointer {
    UnsafeRawBufferPointer(
      start: PQgetvalue(handle, row, Int32(column)), count: Int(PQgetlength(handle, row, Int32(column))))
  }

  /// `SUM` of whole numbers comes as NUMERIC: a count, a weight, a sign, a scale, and digits in base 10,000.
  private static func wholeNumeric(_ bytes: UnsafeRawBufferPointer) -> Int64 {
    let words = stride(from: 0, to: bytes.count - 1, by: 2).map { Int16(bigEndianBytes: bytes[$0..<$0 + 2]) }
    guard words.count > 4, words[1] >= 0 else { return 0 }
    let magnitude = (4...4 + Int(words[1])).reduce(Int64(0)) {
      $0 &* 10_000 &+ ($1 < words.count ? Int64(words[$1]) : 0)
    }
    return words[2] == 0 ? magnitude : 0 &- magnitude
  }
}

private enum TypeID {
  static let bytea: Oid = 17, int8: Oid = 20, text: Oid = 25, float8: Oid = 701, int8Array: Oid = 1016,
    numeric: Oid = 1700
}

extension SQLValue {
  /// Appends the binary form and returns the type's id, which is 0 for NULL.
  func encodeForPostgres(into output: inout Bytes) -> Oid {
    func put(_ number: some FixedWidthInteger) { withUnsafeBytes(of: number.bigEndian) { output += $0 } }
    switch self {
    case .null: return 0
    case .int(let number):
      put(number)
      return TypeID.int8
    case .double(let number):
      put(number.bitPattern)
      return TypeID.float8
    case .text(let text):
      output += text.utf8
      return TypeID.text
    case .bytes(let bytes):
      output += bytes
      return TypeID.bytea
    case .ints(let numbers):
      // Dimensions, has-nulls, element type, length and lower bound; then each element behind its size.
      for word in [1, 0, TypeID.int8, UInt32(clamping: numbers.count), 1] { put(word) }
      for number in numbers {
        put(Int32(8))
        put(number)
      }
      return TypeID.int8Array
    }
  }
}
