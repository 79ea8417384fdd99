import TocsinSupport

/// The row at hand, valid only inside the closure that gets it. Columns are read by name: `try row["title"]`.
@usableFromInline package class Row {
  /// The names of the columns, in order.
  @usableFromInline var names: [String] = []

  /// A value of the wrong shape, or NULL where the type allows none, is an error and never a default.
  @inlinable package final subscript<Value: SQLDecodable>(name: String) -> Value {
    get throws { try Value(from: self, at: position(of: name)) }
  }

  @usableFromInline package final func position(of name: String) throws -> Int {
    guard let position = names.firstIndex(of: name) else {
      throw DatabaseError.failed("The query has no column \(name)")
    }
    return position
  }

  // What a database supplies, by a column's position. NULL reads as 0 or as empty.

  @usableFromInline package func isNull(_ column: Int) -> Bool { true }
  package func int64(_ column: Int) -> Int64 { 0 }
  package func double(_ column: Int) -> Double { 0 }
  /// Appends text or bytes without a copy in between.
  package func append(_ column: Int, to bytes: inout Bytes) {}
  package func text(_ column: Int) -> String { bytes(column).text }

  package final func bytes(_ column: Int) -> Bytes {
    var bytes = Bytes()
    append(column, to: &bytes)
    return bytes
  }

  @usableFromInline final func checkHasValue(at column: Int) throws {
    guard isNull(column) else { return }
    throw DatabaseError.damaged("The column \(names[column]) is empty")
  }
}
