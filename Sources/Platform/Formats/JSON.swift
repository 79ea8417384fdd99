import TocsinSupport

/// A JSON value. Objects keep the order of their members.
package enum JSON: Sendable, Equatable {
  case null
  case bool(Bool)
  case int(Int64)
  case double(Double)
  case string(String)
  case array([JSON])
  case object([Member])

  package struct Member: Sendable, Equatable {
    package var name: String
    package var value: JSON

    package init(_ name: String, _ value: JSON) { (self.name, self.value) = (name, value) }
  }

  /// A member of an object. Setting nil removes it.
  package subscript(name: String) -> JSON? {
    get { members?.first { $0.name == name }?.value }
    set {
      var members = members ?? []
      self = .null
      switch (members.firstIndex { $0.name == name }, newValue) {
      case (let index?, let value?): members[index].value = value
      case (let index?, nil): members.remove(at: index)
      case (nil, let value?): members.append(Member(name, value))
      case (nil, nil): break
      }
      self = .object(members)
    }
  }

  package var string: String? { if case .string(let value) = self { value } else { nil } }
  package var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
  package var array: [JSON]? { if case .array(let values) = self { values } else { nil } }
  package var members: [Member]? { if case .object(let members) = self { members } else { nil } }

  /// A whole number, even if written as `5.0`.
  package var int: Int? {
    switch self {
    case .int(let value): Int(exactly: value)
    case .double(let value): Int(exactly: value)
    default: nil
    }
  }

  package var double: Double? {
    switch self {
    case .int(let value): Double(value)
    case .double(let value): value
    default: nil
    }
  }

  /// With every object's members in order of name, so that equal values encode alike.
  package var canonical: JSON {
    switch self {
    case .array(let values): .array(values.map(\.canonical))
    case .object(let members): .object(members.map { Member($0.name, $0.value.canonical) }.sorted { $0.name < $1.name })
    default: self
    }
  }

  /// This object without its null members.
  package var compacted: JSON { members.map { .object($0.filter { $0.value != .null }) } ?? self }
}

/// A value with one plain JSON form, so that it can stand in a JSON literal.
package protocol JSONRepresentable {
  var json: JSON { get }
}

extension JSON: JSONRepresentable, ExpressibleByDictionaryLiteral {
  package var json: JSON { self }

  package init(dictionaryLiteral elements: (String, any JSONRepresentable)...) {
    self = .object(elements.map { Member($0, $1.json) })
  }
}

extension String: JSONRepresentable { package var json: JSON { .string(self) } }
extension Bool: JSONRepresentable { package var json: JSON { .bool(self) } }
extension Int: JSONRepresentable { package var json: JSON { .int(Int64(self)) } }
extension Int64: JSONRepresentable { package var json: JSON { .int(self) } }
extension Double: JSONRepresentable { package var json: JSON { .double(self) } }
extension Instant: JSONRepresentable { package var json: JSON { .string(description) } }

extension Optional: JSONRepresentable where Wrapped: JSONRepresentable {
  package var json: JSON { self?.json ?? .null }
}

extension Array: JSONRepresentable where Element: JSONRepresentable {
  package var json: JSON { .array(map(\.json)) }
}

extension Dictionary: JSONRepresentable where Key == String, Value: JSONRepresentable {
  package var json: JSON { .object(sorted { $0.key < $1.key }.map { JSON.Member($0.key, $0.value.json) }) }
}

extension JSONRepresentable where Self: RawRepresentable, RawValue: JSONRepresentable {
  package var json: JSON { rawValue.json }
}
