import TocsinCJansson
import TocsinSupport

extension JSON {
  package static let depthLimit = 64

  /// Parses UTF-8, with or without a byte order mark. A member named twice is an error unless `lenient`.
  package init(parsing bytes: Bytes, lenient: Bool = false) throws(Problem) {
    let start = bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0
    guard bytes.count > start else { throw .invalid("Expected JSON, and found nothing.", code: "invalid_json") }
    var error = json_error_t()
    let flags = Int(JSON_DECODE_ANY | (lenient ? 0 : JSON_REJECT_DUPLICATES))
    let root = bytes[start...].withUnsafeBytes {
      json_loadb($0.baseAddress?.assumingMemoryBound(to: CChar.self), $0.count, flags, &error)
    }
    guard let root else {
      let message = withUnsafeBytes(of: error.text) { $0.prefix { $0 != 0 }.text }
      let cause = json_error_code(&error) == json_error_null_character ? "text may not hold \\u0000" : message
      throw .invalid("Not valid JSON at line \(error.line), column \(error.column): \(cause).", code: "invalid_json")
    }
    defer { json_decref(root) }
    try self.init(root, depth: 0)
  }

  package init(parsing text: String) throws(Problem) { try self.init(parsing: text.bytes) }

  private init(_ node: UnsafeMutablePointer<json_t>, depth: Int) throws(Problem) {
    guard depth <= Self.depthLimit else {
      throw .invalid("The JSON is nested more than \(Self.depthLimit) levels deep.", code: "invalid_json")
    }
    switch node.pointee.type {
    case JSON_TRUE: self = .bool(true)
    case JSON_FALSE: self = .bool(false)
    case JSON_INTEGER: self = .int(json_integer_value(node))
    case JSON_REAL: self = .double(json_real_value(node))
    case JSON_STRING: self = .string(String(cString: json_string_value(node)))
    case JSON_ARRAY:
      var values: [JSON] = []
      values.reserveCapacity(json_array_size(node))
      while let item = json_array_get(node, values.count) { values.append(try JSON(item, depth: depth + 1)) }
      self = .array(values)
    case JSON_OBJECT:
      var members: [Member] = []
      members.reserveCapacity(json_object_size(node))
      var position = json_object_iter(node)
      while let current = position {
        let name = String(cString: json_object_iter_key(current))
        members.append(Member(name, try JSON(json_object_iter_value(current), depth: depth + 1)))
        position = json_object_iter_next(node, current)
      }
      self = .object(members)
    default: self = .null
    }
  }
}
