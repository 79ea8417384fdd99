import TocsinSupport

/// A value on its way into a statement.
package enum SQLValue: Sendable, Equatable {
  case null
  case int(Int64)
  case double(Double)
  case text(String)
  case bytes(Bytes)
  /// The right-hand side of `IN`, as one parameter.
  case ints([Int64])
}

package protocol SQLBindable {
  var sqlValue: SQLValue { get }
}

/// A statement. Interpolating a value binds it, so no value ever becomes part of the text.
///
/// The text is SQL that SQLite and PostgreSQL both take, plus the words in braces that `Dialect` lists.
package struct SQL: Sendable, ExpressibleByStringInterpolation {
  /// The text, with `?` in place of each value.
  private(set) var text: String
  private(set) var values: [SQLValue] = []

  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var sql: SQL = ""

    package init(literalCapacity: Int, interpolationCount: Int) {
      sql.text.reserveCapacity(literalCapacity + interpolationCount)
      sql.values.reserveCapacity(interpolationCount)
    }

    package mutating func appendLiteral(_ literal: String) { sql.text += literal }

    package mutating func appendInterpolation(_ value: some SQLBindable) {
      sql.text += "?"
      sql.values.append(value.sqlValue)
    }

    package mutating func appendInterpolation(_ value: (some SQLBindable)?) {
      appendInterpolation(value?.sqlValue ?? .null)
    }

    package mutating func appendInterpolation(_ fragment: SQL) { sql += fragment }

    /// `id \(in: ids)`, for any number of whole numbers.
    package mutating func appendInterpolation(in numbers: some Sequence<Int64>) {
      sql.text += "{in}"
      sql.values.append(.ints(Array(numbers)))
    }

    /// `(a, b, c)`, for a short list. An empty one matches nothing.
    package mutating func appendInterpolation(list items: some Collection<some SQLBindable>) {
      guard !items.isEmpty else {
        sql.text += "(NULL)"
        return
      }
      let furtherParameters = String(repeating: ",?", count: items.count - 1)
      sql.text += "(?\(furtherParameters))"
      sql.values += items.map(\.sqlValue)
    }

    /// `(a), (b), (c)`, to follow `VALUES`. There must be at least one.
    package mutating func appendInterpolation(rows items: some Collection<some SQLBindable>) {
      sql.text += "(?)" + String(repeating: ",(?)", count: max(0, items.count - 1))
      sql.values += items.map(\.sqlValue)
    }
  }

  package init(stringLiteral text: String) { self.text = text }

  package init(stringInterpolation: StringInterpolation) { self = stringInterpolation.sql }

  package static func += (left: inout SQL, right: SQL) {
    left.text += right.text
    left.values += right.values
  }
}

extension Sequence<SQL> {
  package func joined(by separator: SQL) -> SQL {
    var all: SQL = ""
    for (index, part) in enumerated() {
      if index > 0 { all += separator }
      all += part
    }
    return all
  }
}

extension SQLValue: SQLBindable { package var sqlValue: SQLValue { self } }
extension Int: SQLBindable { package var sqlValue: SQLValue { .int(Int64(self)) } }
extension Int64: SQLBindable { package var sqlValue: SQLValue { .int(self) } }
extension Bool: SQLBindable { package var sqlValue: SQLValue { .int(self ? 1 : 0) } }
extension Double: SQLBindable { package var sqlValue: SQLValue { .double(self) } }
extension String: SQLBindable { package var sqlValue: SQLValue { .text(self) } }
extension Instant: SQLBindable { package var sqlValue: SQLValue { .int(milliseconds) } }
extension Bytes: SQLBindable { package var sqlValue: SQLValue { .bytes(self) } }

extension SQLBindable where Self: RawRepresentable, RawValue: SQLBindable {
  package var sqlValue: SQLValue { rawValue.sqlValue }
}
