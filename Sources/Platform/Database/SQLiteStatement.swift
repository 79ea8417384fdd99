import TocsinCSQLite
import TocsinSupport

/// A prepared statement of SQLite, which is also the row that it has stepped to.
final class SQLiteStatement: Row {
  let handle: OpaquePointer?
  /// Whether its rows are being read. The same query inside that loop needs a statement of its own.
  var isRunning = false

  init(_ handle: OpaquePointer?) {
    self.handle = handle
    super.init()
    names = (0..<sqlite3_column_count(handle)).map { String(cString: sqlite3_column_name(handle, $0)) }
  }

  deinit { sqlite3_finalize(handle) }

  /// Returns SQLite's result code. Parameters count from 1.
  func bind(_ value: SQLValue, at index: Int32) -> Int32 {
    switch value {
    case .null:
      return sqlite3_bind_null(handle, index)
    case .int(let number):
      return sqlite3_bind_int64(handle, index, number)
    case .double(let number):
      return sqlite3_bind_double(handle, index, number)
    case .text(var text):
      return text.withUTF8 { shim_bind_text(handle, index, $0.baseAddress, UInt64($0.count)) }
    case .bytes(let bytes):
      return shim_bind_blob(handle, index, bytes, UInt64(bytes.count))
    case .ints(let numbers):
      // SQLite has no arrays, so `{in}` reads the numbers from a JSON list.
      let list = numbers.lazy.map { String($0) }.joined(separator: ",")
      return bind(.text("[\(list)]"), at: index)
    }
  }

  override func isNull(_ column: Int) -> Bool { sqlite3_column_type(handle, Int32(column)) == SQLITE_NULL }
  override func int64(_ column: Int) -> Int64 { sqlite3_column_int64(handle, Int32(column)) }
  override func double(_ column: Int) -> Double { sqlite3_column_double(handle, Int32(column)) }
  override func append(_ column: Int, to bytes: inout Bytes) { bytes.append(contentsOf: raw(column)) }
  override func text(_ column: Int) -> String { String(decoding: raw(column), as: UTF8.self) }

  private func raw(_ column: Int) -> UnsafeRawBufferPointer {
    let start = sqlite3_column_blob(handle, Int32(column))
    let count = sqlite3_column_bytes(handle, Int32(column))
    return UnsafeRawBufferPointer(start: start, count: Int(count))
  }
}
