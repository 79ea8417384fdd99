/// JSON from YAML's flow style, which needs fewer quotes. Its members keep their order.
func json(_ text: String) throws -> JSON { try YAML.parse(text.bytes, typed: true) }

/// JSON from YAML's flow style, to compare with a part of a `Reply`.
func expectedAnswer(_ text: String) throws -> JSON { try json(text).normalized }

extension JSON: ExpressibleByStringLiteral, ExpressibleByIntegerLiteral, ExpressibleByBooleanLiteral,
  ExpressibleByArrayLiteral
{
  package init(stringLiteral value: String) { self = .string(value) }
  package init(integerLiteral value: Int64) { self = .int(value) }
  package init(booleanLiteral value: Bool) { self = .bool(value) }
  package init(arrayLiteral values: JSON...) { self = .array(values) }
}

extension JSON {
  /// The value at a path such as `items.0.id`, or null. `items.*.id` gives that of every item.
  func at(_ path: String) -> JSON {
    guard !path.isEmpty else { return self }
    let (step, rest) = path.cut(at: ".") ?? (path, "")
    let items = array ?? []
    if step == "*" { return .array(items.map { $0.at(rest) }) }
    if let index = Int(step), items.indices.contains(index) { return items[index].at(rest) }
    return self[step]?.at(rest) ?? .null
  }

  var text: String { string ?? "" }

  /// This value with members in order of name and with 41.0 as 41, since the API promises neither an order nor a form.
  var normalized: JSON {
    switch self {
    case .double(let number):
      return Int64(exactly: number).map(JSON.int) ?? self
    case .array(let items):
      return .array(items.map(\.normalized))
    case .object(let members):
      let sorted = members.sorted { $0.name < $1.name }
      return .object(sorted.map { Member($0.name, $0.value.normalized) })
    default:
      return self
    }
  }

  /// Lays `other` over this value. Objects are joined at every depth, and anything else is replaced.
  func merging(_ other: JSON) -> JSON {
    guard members != nil, let additions = other.members else { return other }
    var result = self
    for member in additions {
      let old = self[member.name] ?? .null
      result[member.name] = old.merging(member.value)
    }
    return result
  }
}
