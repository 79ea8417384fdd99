import TocsinSupport

/// A value with one plain JSON form, so that it can stand in a JSON literal.
package protocol JSONRepresentable {
  var json: JSON { get }
}

extension JSON: JSONRepresentable, ExpressibleByDictionaryLiteral {
  package var json: JSON { self }

  package init(dictionaryLiteral elements: (String, any JSONRepresentable)...) {
    self = .object(elements.map { name, value in Member(name, value.json) })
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
  package var json: JSON {
    let entries = sorted { $0.key < $1.key }
    return .object(entries.map { JSON.Member($0.key, $0.value.json) })
  }
}

extension JSONRepresentable where Self: RawRepresentable, RawValue: JSONRepresentable {
  package var json: JSON { rawValue.json }
}
