import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport
import TocsinTelephony

// How the plain values of the model go into a column, and come out of it.

extension RowID: SQLBindable, SQLDecodable {
  package var sqlValue: SQLValue { .int(row) }

  @inlinable package init(from row: Row, at column: Int) throws {
    self.init(row: try Int64(from: row, at: column))
  }
}

/// A person is stored as the negative of their id, and a device as its id.
extension Respondent: SQLCodable {
  package var sqlValue: SQLValue { .int(storedNumber) }

  fileprivate var storedNumber: Int64 {
    switch self {
    case .person(let id): 0 &- id.row
    case .device(let id): id.row
    }
  }

  package init(from row: Row, at column: Int) throws {
    let number = try Int64(from: row, at: column)
    self = number < 0 ? .person(Person.ID(row: 0 &- number)) : .device(Device.ID(row: number))
  }
}

extension Priority: SQLCodable {}
extension Platform: SQLCodable {}
extension Environment: SQLCodable {}
extension Device.State: SQLCodable {}
extension Revision.Scope: SQLCodable {}
extension Alert.HoldReason: SQLCodable {}
extension ContactWay: SQLCodable {}
extension LadderStep.Excuse: SQLCodable {}
extension RosterEntry.Standing: SQLCodable {}

extension PhoneNumber: SQLCodable {
  package var sqlValue: SQLValue { description.sqlValue }

  package init(from row: Row, at column: Int) throws {
    self.init(stored: try String(from: row, at: column))
  }
}

extension Outcome: SQLCodable {
  package var sqlValue: SQLValue { .int(Int64(rawValue)) }

  package init(from row: Row, at column: Int) throws {
    guard let outcome = Outcome(rawValue: UInt8(clamping: try Int64(from: row, at: column))) else {
      throw DatabaseError.damaged("The store holds an unknown outcome")
    }
    self = outcome
  }
}

extension JSON: SQLCodable {
  package var sqlValue: SQLValue { .text(description) }

  package init(from row: Row, at column: Int) throws {
    let bytes = try Bytes(from: row, at: column)
    do {
      try self.init(parsing: bytes)
    } catch {
      throw DatabaseError.damaged("Stored JSON is damaged: \(error)")
    }
  }
}

extension Area {
  /// Reads `stored` back. Bytes that it did not write are an error.
  package static func decode(_ stored: Bytes) throws -> Area {
    guard let area = Area(stored: stored) else { throw DatabaseError.damaged("A stored area is damaged") }
    return area
  }
}

extension Row {
  package func area(_ column: String) throws -> Area {
    try .decode(self[column])
  }

  package func areaIfPresent(_ column: String) throws -> Area? {
    guard let stored: Bytes = try self[column] else { return nil }
    return try .decode(stored)
  }

  /// From the columns `lat` and `lon`.
  package func coordinate() throws -> Coordinate {
    guard let point = try coordinateIfValid() else {
      throw DatabaseError.damaged("A stored position is not on the earth")
    }
    return point
  }

  /// Nil for NULL, and for a damaged position where that must not stop the work on all the others.
  package func coordinateIfValid() throws -> Coordinate? {
    guard let lat: Double = try self["lat"], let lon: Double = try self["lon"] else { return nil }
    return Coordinate(lenient: lat, lon: lon)
  }

  /// From the columns `roles`, `max_priority` and `scope`.
  func grant() throws -> Grant {
    let names: String = try self["roles"]
    let roles = names.split(separator: ",").compactMap { Role(rawValue: String($0)) }
    return try Grant(roles: roles, maxPriority: self["max_priority"], scope: decodedIfPresent("scope"))
  }
}

extension Grant {
  var storedRoles: String { roles.map(\.rawValue).joined(separator: ",") }
}

extension Transaction {
  /// Adds one row to a table whose key is `id {serial}`, and returns that key.
  package func insert<Subject>(_ sql: SQL, as subject: Subject.Type) throws -> RowID<Subject> {
    RowID(row: try insert(sql))
  }
}

extension SQL.StringInterpolation {
  /// `id \(in: ids)`, for any number of ids.
  package mutating func appendInterpolation<Subject>(in ids: some Sequence<RowID<Subject>>) {
    appendInterpolation(in: ids.map(\.row))
  }

  package mutating func appendInterpolation(in respondents: some Sequence<Respondent>) {
    appendInterpolation(in: respondents.map(\.storedNumber))
  }

  /// `id \(around: ids)`, for ids in rising order. Where they lie close together it matches their whole range, which is
  /// quicker, so the caller must pass over rows that it did not ask for.
  mutating func appendInterpolation<Subject>(around ids: [RowID<Subject>]) {
    let rowsForEachWanted: Int64 = 4
    if let low = ids.first, let high = ids.last, (high.row - low.row) / rowsForEachWanted < ids.count {
      appendInterpolation("BETWEEN \(low) AND \(high)" as SQL)
    } else {
      appendInterpolation(in: ids)
    }
  }
}
