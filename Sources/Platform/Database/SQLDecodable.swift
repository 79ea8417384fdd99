import TocsinSupport

/// A value that can be read from one column.
@usableFromInline package protocol SQLDecodable {
  init(from row: Row, at column: Int) throws
}

/// A value that is stored in one column.
package typealias SQLCodable = SQLBindable & SQLDecodable

extension Optional: SQLDecodable where Wrapped: SQLDecodable {
  @inlinable package init(from row: Row, at column: Int) throws {
    self = row.isNull(column) ? nil : try Wrapped(from: row, at: column)
  }
}

extension Int64: SQLDecodable {
  @usableFromInline package init(from row: Row, at column: Int) throws {
    self = row.int64(column)
    if self == 0 { try row.checkHasValue(at: column) }
  }
}

extension Int: SQLDecodable {
  /// A count or a level. It stays far from the ends of `Int`, so that no sum of damaged ones overflows.
  @usableFromInline package init(from row: Row, at column: Int) throws {
    let largest: Int64 = 1 << 53
    self = Int(try Int64(from: row, at: column).clamped(to: -largest...largest))
  }
}

extension Bool: SQLDecodable {
  @usableFromInline package init(from row: Row, at column: Int) throws {
    self = try Int64(from: row, at: column) != 0
  }
}

extension Double: SQLDecodable {
  @usableFromInline package init(from row: Row, at column: Int) throws {
    self = row.double(column)
    if self == 0 { try row.checkHasValue(at: column) }
  }
}

extension String: SQLDecodable {
  @usableFromInline package init(from row: Row, at column: Int) throws {
    try row.checkHasValue(at: column)
    self = row.text(column)
  }
}

extension Bytes: SQLDecodable {
  @usableFromInline package init(from row: Row, at column: Int) throws {
    try row.checkHasValue(at: column)
    self = row.bytes(column)
  }
}

extension Instant: SQLDecodable {
  package init(from row: Row, at column: Int) throws {
    self.init(stored: try Int64(from: row, at: column))
  }
}

extension SQLDecodable where Self: RawRepresentable, RawValue: SQLDecodable {
  package init(from row: Row, at column: Int) throws {
    let stored = try RawValue(from: row, at: column)
    guard let value = Self(rawValue: stored) else {
      throw DatabaseError.damaged("The store holds an unknown \(Self.self): \("\(stored)".quoted)")
    }
    self = value
  }
}
