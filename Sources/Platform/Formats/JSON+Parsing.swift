import TocsinCJansson
import TocsinSupport

extension JSON {
  package static let depthLimit = 64
  static let tooDeep = Problem.invalid("The JSON is nested more than \(depthLimit) levels deep.", code: "invalid_json")

  /// Parses UTF-8, with or without a byte order mark. A member named twice is an error unless `lenient`.
  package init(parsing bytes: Bytes, lenient: Bool = false) throws(Problem) {
    let mark = TextDecoder.utf8ByteOrderMark
    let text = bytes.dropFirst(bytes.starts(with: mark) ? mark.count : 0)
    guard !text.isEmpty else { throw .invalid("Expected JSON, and found nothing.", code: "invalid_json") }
    try JSONBudget.check(text)
    var error = json_error_t()
    var flags = JSON_DECODE_ANY
    if !lenient { flags |= JSON_REJECT_DUPLICATES }
    let root = text.withUnsafeBytes { buffer in
      json_loadb(buffer.baseAddress?.assumingMemoryBound(to: CChar.self), buffer.count, Int(flags), &error)
    }
    guard let root else {
      let cause = Self.cause(of: &error)
      throw .invalid("Not valid JSON at line \(error.line), column \(error.column): \(cause).", code: "invalid_json")
    }
    defer { json_decref(root) }
    try self.init(root, depth: 0)
  }

  /// Parses a document of many entries that someone else has written, where one odd value must not cost the others.
  package init(salvaging bytes: Bytes) throws(Problem) {
    try self.init(parsing: JSONMender.mended(bytes[...]), lenient: true)
  }

  package init(parsing text: String) throws(Problem) { try self.init(parsing: text.bytes) }

  private static func cause(of error: inout json_error_t) -> String {
    // For this error, jansson's own message names one of its flags, which means nothing to a user.
    if json_error_code(&error) == json_error_null_character { return "text may not hold \\u0000" }
    return withUnsafeBytes(of: error.text) { message in
      message.prefix { $0 != 0 }.text
    }
  }

  /// It empties `node` as it goes, so that the two trees are never both whole in memory.
  private init(_ node: UnsafeMutablePointer<json_t>, depth: Int) throws(Problem) {
    guard depth <= Self.depthLimit else { throw Self.tooDeep }
    switch node.pointee.type {
    case JSON_TRUE: self = .bool(true)
    case JSON_FALSE: self = .bool(false)
    case JSON_INTEGER: self = .int(json_integer_value(node))
    case JSON_REAL: self = .double(json_real_value(node))
    case JSON_STRING: self = .string(String(cString: json_string_value(node)))
    case JSON_ARRAY:
      var values: [JSON] = []
      values.reserveCapacity(json_array_size(node))
      while let item = json_array_get(node, values.count) {
        values.append(try JSON(item, depth: depth + 1))
        json_array_set_new(node, values.count - 1, json_null())
      }
      self = .array(values)
    case JSON_OBJECT:
      var members: [Member] = []
      members.reserveCapacity(json_object_size(node))
      var position = json_object_iter(node)
      while let current = position {
        let name = String(cString: json_object_iter_key(current))
        let value = try JSON(json_object_iter_value(current), depth: depth + 1)
        members.append(Member(name, value))
        json_object_iter_set_new(node, current, json_null())
        position = json_object_iter_next(node, current)
      }
      self = .object(members)
    default: self = .null
    }
  }
}
