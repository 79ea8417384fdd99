import FoundationEssentials
import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

/// The two ways in which `Codable` values become JSON. Both write a property `createdAt` as `created_at`.
package enum JSONCoding {
  fileprivate static let publicIDs = CodingUserInfoKey(rawValue: "publicIDs")

  /// For the API, webhooks and the audit log: an id is its public text, and a time is RFC 3339.
  package static func answer(_ value: some Encodable, ids: PublicIDs) throws -> Bytes {
    let encoder = makeEncoder()
    if let publicIDs { encoder.userInfo[publicIDs] = ids }
    return Bytes(try encoder.encode(value))
  }

  /// For a column: an id is its row's number, and a time is milliseconds since 1970.
  package static func stored(_ value: some Encodable) throws -> String {
    try makeEncoder().encode(value).text
  }

  /// Reads what `stored` wrote. Anything else is an error, never a default.
  package static func decodeStored<Value: Decodable>(_ bytes: Bytes, as type: Value.Type = Value.self) throws -> Value {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    do {
      return try decoder.decode(type, from: Data(bytes))
    } catch {
      throw DatabaseError.damaged("A stored \(type) has an unknown shape: \(error)")
    }
  }

  private static func makeEncoder() -> JSONEncoder {
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    return encoder
  }
}

extension Encoder {
  /// Nil while a value is encoded for the store.
  package var publicIDs: PublicIDs? {
    JSONCoding.publicIDs.flatMap { userInfo[$0] as? PublicIDs }
  }
}

extension Row {
  /// Reads a column that holds `JSONCoding.stored`.
  package func decoded<Value: Decodable>(_ column: String, as type: Value.Type = Value.self) throws -> Value {
    try JSONCoding.decodeStored(self[column])
  }

  /// Reads a column that holds `JSONCoding.stored`, or NULL.
  package func decodedIfPresent<Value: Decodable>(_ column: String, as type: Value.Type = Value.self) throws -> Value? {
    guard let bytes: Bytes = try self[column] else { return nil }
    return try JSONCoding.decodeStored(bytes, as: type)
  }
}

extension SQL.StringInterpolation {
  /// Binds a value as `JSONCoding.stored`, and nil as NULL.
  package mutating func appendInterpolation(json value: (some Encodable)?) throws {
    appendInterpolation(try value.map { try JSONCoding.stored($0) })
  }
}
