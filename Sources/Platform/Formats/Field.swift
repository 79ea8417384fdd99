import TocsinSupport

/// A value in a user's document and the way to it, so that every refusal names the field.
package struct Field: Sendable {
  package let json: JSON
  package let path: String
  /// Whether text may stand for a number, a flag or a list, as it must in a query, a cell or the environment.
  package let isTextual: Bool

  package init(_ json: JSON, at path: String = "", isTextual: Bool = false) {
    (self.json, self.path, self.isTextual) = (json, path, isTextual)
  }

  /// A refusal that starts with this field's name and goes on with `complaint`.
  package func refusal(_ complaint: String, code: String = "invalid_field") -> Problem {
    .invalid("\(path.isEmpty ? "The document" : "`\(path)`") \(complaint)", code: code)
  }

  /// Demands an object with no members but `names`.
  @discardableResult package func only(_ names: [String]) throws(Problem) -> Field {
    guard let members = json.members else { throw refusal("must be an object.") }
    for member in members where !names.contains(member.name) {
      let hint =
        closestSpelling(to: member.name, among: names).map { "Did you mean `\($0)`?" }
        ?? (names.isEmpty ? "None is expected here." : "The known ones are \(names.joined(separator: ", ")).")
      throw .invalid("\(child(member).path.quoted) is not a known field. \(hint)", code: "unknown_field")
    }
    return self
  }

  /// A member, with null read as absent.
  package subscript(name: String) -> Field? {
    guard let value = json[name], value != .null else { return nil }
    return child(JSON.Member(name, value))
  }

  package func required(_ name: String) throws(Problem) -> Field {
    guard let field = self[name] else { throw child(.init(name, .null)).refusal("is required.", code: "missing_field") }
    return field
  }

  private func child(_ member: JSON.Member) -> Field {
    Field(member.value, at: path.isEmpty ? member.name : "\(path).\(member.name)", isTextual: isTextual)
  }

  /// Text of at most `limit` bytes of UTF-8, and not blank unless `mayBeEmpty`.
  package func string(limit: Int, mayBeEmpty: Bool = false) throws(Problem) -> String {
    guard let text = json.string else { throw refusal("must be text.") }
    guard text.utf8.count <= limit else {
      throw refusal("has \(text.utf8.count.grouped) bytes. Shorten it to \(limit.grouped).")
    }
    guard mayBeEmpty || text.unicodeScalars.contains(where: { !$0.properties.isWhitespace }) else {
      throw refusal("must not be empty.")
    }
    return text
  }

  package func int(_ range: ClosedRange<Int>) throws(Problem) -> Int {
    guard let value = json.int ?? textual.flatMap({ Int($0) }), range.contains(value) else {
      throw refusal("must be a whole number from \(range.lowerBound.grouped) to \(range.upperBound.grouped).")
    }
    return value
  }

  package func double(_ range: ClosedRange<Double>) throws(Problem) -> Double {
    guard let value = json.double ?? textual.flatMap(Double.init(written:)), range.contains(value) else {
      let bounds = [range.lowerBound, range.upperBound].map { Int(exactly: $0)?.grouped ?? $0.description }
      throw refusal("must be a number from \(bounds[0]) to \(bounds[1]).")
    }
    return value
  }

  package func bool() throws(Problem) -> Bool {
    if let value = json.bool { return value }
    switch textual?.lowercased() {
    case "true", "yes", "on", "1": return true
    case "false", "no", "off", "0": return false
    default: throw refusal("must be true or false.")
    }
  }

  package func instant() throws(Problem) -> Instant {
    guard let instant = json.string.flatMap({ Instant(rfc3339: $0) }) else {
      throw refusal("must be an RFC 3339 time with an offset, such as 2027-01-01T09:00:00Z.")
    }
    return instant
  }

  package func choice<Choice: CaseIterable & RawRepresentable<String>>(
    _: Choice.Type = Choice.self
  ) throws(Problem) -> Choice {
    guard let choice = (textual?.lowercased() ?? json.string).flatMap(Choice.init) else {
      throw refusal("must be one of \(Choice.allCases.map(\.rawValue).joined(separator: ", ")).")
    }
    return choice
  }

  package func list(limit: Int, mayBeEmpty: Bool = false) throws(Problem) -> [Field] {
    guard let values = json.array ?? textual?.split(separator: ",").map({ .string($0.trimmed) }) else {
      throw refusal("must be a list.")
    }
    guard mayBeEmpty || !values.isEmpty else { throw refusal("must not be an empty list.") }
    guard values.count <= limit else { throw refusal("may have at most \(limit.grouped) items.") }
    return values.enumerated().map { Field($1, at: "\(path)[\($0)]", isTextual: isTextual) }
  }

  /// The members of an object whose names the user chooses.
  package func entries(limit: Int) throws(Problem) -> [(name: String, field: Field)] {
    guard let members = json.members else { throw refusal("must be an object.") }
    guard members.count <= limit else { throw refusal("may have at most \(limit.grouped) members.") }
    return members.map { ($0.name, child($0)) }
  }

  private var textual: String? { isTextual ? json.string?.trimmed : nil }
}

extension Double {
  /// A number as a spreadsheet writes it, with a decimal point or a decimal comma.
  package init?(written text: String) {
    // East Asian keyboards type the same characters in full width.
    let plain = text.unicodeScalars.map {
      $0 == "−" ? 45 : UInt8(clamping: ("！"..."～").contains($0) ? $0.value - 0xFEE0 : $0.value)
    }
    self.init(plain.map { $0 == 44 ? 46 : $0 }.text)
  }
}
