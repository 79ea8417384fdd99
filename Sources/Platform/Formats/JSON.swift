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

    package init(_ name: String, _ value: JSON) {
      self.name = name
      self.value = value
    }
  }

  /// A member of an object. Setting nil removes it.
  package subscript(name: String) -> JSON? {
    get { members?.first { $0.name == name }?.value }
    set {
      var members = members ?? []
      // With no second reference to the members, they are changed in place and not copied.
      self = .null
      if let index = members.firstIndex(where: { $0.name == name }) {
        if let newValue {
          members[index].value = newValue
        } else {
          members.remove(at: index)
        }
      } else if let newValue {
        members.append(Member(name, newValue))
      }
      self = .object(members)
    }
  }

  /// A member of a member, and so on. Setting one makes the objects on the way to it.
  package subscript(path names: String...) -> JSON? {
    get { self[along: names[...]] }
    set { self[along: names[...]] = newValue }
  }

  private subscript(along names: ArraySlice<String>) -> JSON? {
    get { names.reduce(self) { value, name in value?[name] } }
    set {
      guard let name = names.first else { return }
      guard names.count > 1 else {
        self[name] = newValue
        return
      }
      guard newValue != nil || self[name] != nil else { return }
      var inner = self[name] ?? .object([])
      inner[along: names.dropFirst()] = newValue
      self[name] = inner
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

  /// This value with every object's members in order of name, so that equal values encode alike.
  package var canonical: JSON {
    switch self {
    case .array(let values):
      return .array(values.map(\.canonical))
    case .object(let members):
      let canonicalMembers = members.map { Member($0.name, $0.value.canonical) }
      return .object(canonicalMembers.sorted { $0.name < $1.name })
    default:
      return self
    }
  }

  /// This object without its null members.
  package var compacted: JSON {
    guard let members else { return self }
    return .object(members.filter { $0.value != .null })
  }
}
