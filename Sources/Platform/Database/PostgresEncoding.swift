import TocsinCPostgres
import TocsinSupport

/// The ids that PostgreSQL's catalogue gives its types.
enum PostgresType {
  /// A NULL is sent with no type, and the server infers one.
  static let unspecified: Oid = 0
  static let bytea: Oid = 17
  static let int8: Oid = 20
  static let text: Oid = 25
  static let float8: Oid = 701
  static let int8Array: Oid = 1016
  static let numeric: Oid = 1700
}

extension SQLValue {
  /// Appends the value in PostgreSQL's binary format, and returns the id of its type.
  func encodeForPostgres(into output: inout Bytes) -> Oid {
    switch self {
    case .null:
      return PostgresType.unspecified
    case .int(let number):
      output.append(bigEndian: number)
      return PostgresType.int8
    case .double(let number):
      output.append(bigEndian: number.bitPattern)
      return PostgresType.float8
    case .text(let text):
      output += text.utf8
      return PostgresType.text
    case .bytes(let bytes):
      output += bytes
      return PostgresType.bytea
    case .ints(let numbers):
      Self.encodeArray(numbers, into: &output)
      return PostgresType.int8Array
    }
  }

  private static func encodeArray(_ numbers: [Int64], into output: inout Bytes) {
    let dimensions: UInt32 = 1
    let hasNulls: UInt32 = 0
    let firstIndex: UInt32 = 1
    output.append(bigEndian: dimensions)
    output.append(bigEndian: hasNulls)
    output.append(bigEndian: PostgresType.int8)
    output.append(bigEndian: UInt32(clamping: numbers.count))
    output.append(bigEndian: firstIndex)
    for number in numbers {
      output.append(bigEndian: Int32(MemoryLayout<Int64>.size))
      output.append(bigEndian: number)
    }
  }
}

/// Writes rows in the binary format of `COPY`.
struct PostgresCopyEncoder {
  private static let signature: Bytes = "PGCOPY\n".bytes + [0xFF, 0x0D, 0x0A, 0x00]
  /// A field of this length is NULL.
  private static let nullLength: Int32 = -1
  /// A row with this many fields ends the data.
  private static let endMark: Int16 = -1

  /// The bytes that are not sent yet. The caller empties this as it sends them.
  var output = Self.signature
  /// The field at hand, whose length must be known before it is written.
  private var field = Bytes()

  init() {
    let flags: UInt32 = 0
    let extensionLength: UInt32 = 0
    output.append(bigEndian: flags)
    output.append(bigEndian: extensionLength)
  }

  mutating func addRow(_ values: [SQLValue]) {
    output.append(bigEndian: Int16(values.count))
    for value in values {
      field.removeAll(keepingCapacity: true)
      let isNull = value.encodeForPostgres(into: &field) == PostgresType.unspecified
      output.append(bigEndian: isNull ? Self.nullLength : Int32(field.count))
      output += field
    }
  }

  mutating func finish() { output.append(bigEndian: Self.endMark) }
}

extension Bytes {
  fileprivate mutating func append(bigEndian number: some FixedWidthInteger) {
    Swift.withUnsafeBytes(of: number.bigEndian) { self += $0 }
  }
}
