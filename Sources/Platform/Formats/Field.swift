import TocsinSupport

/// A value in a user's document and the way to it, so that every refusal names the field.
package struct Field: Sendable {
  package let json: JSON
  package let path: String
  /// Whether text may stand for a number, a flag or a list, as it must in a query, a cell or the environment.
  package let isTextual: Bool

  package init(_ json: JSON, at path: String = "", isTextual: Bool = false) {
    self.json = json
    self.path = path
    self.isTextual = isTextual
  }

  /// A refusal that starts with this field's name and goes on with `complaint`.
  package func refusal(_ complaint: String, code: String = "invalid_field") -> Problem {
    let subject = path.isEmpty ? "The document" : "`\(path)`"
    return .invalid("\(subject) \(complaint)", code: code)
  }

  /// Demands an object with no members but `names`.
  @discardableResult package func only(_ names: [String]) throws(Problem) -> Field {
    guard let members = json.members else { throw refusal("must be an object.") }
    for member in members where !names.contains(member.name) {
      let hint = Self.hint(forUnknown: member.name, known: names)
      throw .invalid("\(child(member).path.quoted) is not a known field. \(hint)", code: "unknown_field")
    }
    return self
  }

  private static func hint(forUnknown name: String, known names: [String]) -> String {
    if let meant = closestSpelling(to: name, among: names) { return "Did you mean `\(meant)`?" }
    if names.isEmpty { return "None is expected here." }
    return "The known ones are \(names.joined(separator: ", "))."
  }

  /// A member, with null read as absent.
  package subscript(name: String) -> Field? {
    guard let value = json[name], value != .null else { return nil }
    return child(JSON.Member(name, value))
  }

  package func required(_ name: String) throws(Problem) -> Field {
    if let field = self[name] { return field }
    let missing = child(JSON.Member(name, .null))
    throw missing.refusal("is required.", code: "missing_field")
  }

  private func child(_ member: JSON.Member) -> Field {
    let childPath = path.isEmpty ? member.name : "\(path).\(member.name)"
    return Field(member.value, at: childPath, isTextual: isTextual)
  }

  /// For an id or a telephone number, which JSON and YAML hold as a number if it has only digits.
  package func stringOrDigits(limit: Int) throws(Problem) -> String {
    try json.int.map(String.init).orElse(try string(limit: limit))
  }

  /// Text of at most `limit` bytes of UTF-8, and not blank unless `mayBeEmpty`.
  package func string(limit: Int, mayBeEmpty: Bool = false) throws(Problem) -> String {
    guard let text = json.string else { throw refusal("must be text.") }
    // Stored JSON cannot hold one, and text that came as a raw body has passed no parser that would refuse it.
    guard !text.utf8.contains(0) else { throw refusal("must not hold a NUL character.") }
    guard text.utf8.count <= limit else {
      throw refusal("has \(text.utf8.count.grouped) bytes. Shorten it to \(limit.grouped).")
    }
    guard mayBeEmpty || text.unicodeScalars.contains(where: { !$0.properties.isWhitespace }) else {
      throw refusal("must not be empty.")
    }
    return text
  }

  package func int(_ range: ClosedRange<Int>) throws(Problem) -> Int {
    let value = json.int ?? textual.flatMap { Int($0) }
    guard let value, range.contains(value) else {
      throw refusal("must be a whole number from \(range.lowerBound.grouped) to \(range.upperBound.grouped).")
    }
    return value
  }

  package func double(_ range: ClosedRange<Double>) throws(Problem) -> Double {
    let value = json.double ?? textual.flatMap(Double.init(written:))
    guard let value, range.contains(value) else {
      func written(_ bound: Double) -> String { Int(exactly: bound)?.grouped ?? bound.description }
      throw refusal("must be a number from \(written(range.lowerBound)) to \(written(range.upperBound)).")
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
    guard let text = json.string, let instant = Instant(rfc3339: text) else {
      throw refusal("must be an RFC 3339 time with an offset, such as 2027-01-01T09:00:00Z.")
    }
    return instant
  }

  package func choice<Choice: CaseIterable & RawRepresentable<String>>(
    _: Choice.Type = Choice.self
  ) throws(Problem) -> Choice {
    guard let name = textual?.lowercased() ?? json.string, let choice = Choice(rawValue: name) else {
      let names = Choice.allCases.map(\.rawValue)
      throw refusal("must be one of \(names.joined(separator: ", ")).")
    }
    return choice
  }

  package func list(limit: Int, mayBeEmpty: Bool = false) throws(Problem) -> [Field] {
    guard let values = json.array ?? commaSeparatedValues else { throw refusal("must be a list.") }
    guard mayBeEmpty || !values.isEmpty else { throw refusal("must not be an empty list.") }
    guard values.count <= limit else { throw refusal("may have at most \(limit.grouped) items.") }
    return values.enumerated().map { index, value in
      Field(value, at: "\(path)[\(index)]", isTextual: isTextual)
    }
  }

  /// The members of an object whose names the user chooses.
  package func entries(limit: Int) throws(Problem) -> [(name: String, field: Field)] {
    guard let members = json.members else { throw refusal("must be an object.") }
    guard members.count <= limit else { throw refusal("may have at most \(limit.grouped) members.") }
    return members.map { member in (name: member.name, field: child(member)) }
  }

  /// The text of this field, if text may stand for other kinds of value here.
  private var textual: String? { isTextual ? json.string?.trimmed : nil }

  private var commaSeparatedValues: [JSON]? {
    textual?.split(separator: ",").map { .string($0.trimmed) }
  }
}
