import TocsinFormats
import TocsinModel
import TocsinSupport

/// An object of gorush's request. Go's clients send the zero value for what is not set, so that counts as absent.
struct GorushFields {
  private static let zeroValues: [JSON] = [.string(""), .bool(false), .int(0), .array([]), .object([])]

  let field: Field

  subscript(name: String) -> Field? {
    field[name].flatMap { Self.zeroValues.contains($0.json) ? nil : $0 }
  }

  func inner(_ name: String) throws(Problem) -> GorushFields {
    guard let member = self[name] else { return GorushFields(field: Field([:], at: name)) }
    _ = try member.object()
    return GorushFields(field: member)
  }

  func text(_ name: String) throws(Problem) -> String? {
    try self[name]?.string(limit: Text.bodyLimit, mayBeEmpty: true)
  }

  func texts(_ name: String) throws(Problem) -> [String]? {
    try self[name]?.list(limit: 100).map { item throws(Problem) in
      try item.string(limit: Text.bodyLimit, mayBeEmpty: true)
    }
  }

  func isSet(_ name: String) throws(Problem) -> Bool {
    try self[name]?.bool() ?? false
  }

  /// Nil for a number that is not above zero.
  func positive(_ name: String) throws(Problem) -> Int? {
    let number = try self[name]?.int(-(1 << 53)...(1 << 53))
    return number.flatMap { $0 > 0 ? $0 : nil }
  }
}

extension Field {
  /// Go reads the names of a request without regard to case. The names inside `data` are the publisher's own.
  var withLowercaseNames: Field {
    guard let members = json.members else { return self }
    var lowered: JSON = [:]
    for member in members {
      let name = member.name.lowercased()
      lowered[name] = ["alert", "sound"].contains(name) ? Field(member.value).withLowercaseNames.json : member.value
    }
    return Field(lowered, at: path)
  }
}
