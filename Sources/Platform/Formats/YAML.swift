import TocsinCYAML
import TocsinSupport

/// Reads one YAML document into a JSON value, with libyaml.
package enum YAML {
  /// Unless `typed`, every scalar but null stays text, so that a key id such as `12E4567890` is not read as a number.
  package static func parse(_ bytes: Bytes, typed: Bool = false) throws -> JSON {
    let text = try TextDecoder.decode(bytes)
    guard !text.isEmpty else { return .null }
    var converter = Converter(document: try load(text), isTyped: typed)
    defer { yaml_document_delete(&converter.document) }
    return try converter.root()
  }

  /// The caller deletes the document.
  private static func load(_ text: Bytes) throws -> yaml_document_t {
    var parser = yaml_parser_t()
    var document = yaml_document_t()
    yaml_parser_initialize(&parser)
    defer { yaml_parser_delete(&parser) }
    // The parser keeps a pointer to itself, so it must stay in one place from the first of these calls to the second.
    let isLoaded = withUnsafeMutablePointer(to: &parser) { parser in
      text.withUnsafeBufferPointer { input in
        yaml_parser_set_input_string(parser, input.baseAddress, input.count)
        return yaml_parser_load(parser, &document) == 1
      }
    }
    guard isLoaded else {
      let problem = parser.problem.map { String(cString: $0) } ?? "unreadable"
      let hint = problem.contains("cannot start any token") ? " Indent with spaces, not tabs." : ""
      throw Problem.invalid("Not valid YAML at line \(parser.problem_mark.line + 1): \(problem).\(hint)")
    }
    return document
  }
}

/// Turns the nodes of a loaded document into JSON.
private struct Converter {
  /// The visited nodes and their bytes are counted, because aliases can multiply a small file into a huge value.
  private static let nodeLimit = 200_000
  private static let byteLimit = 16 << 20
  private static let rootIndex: Int32 = 1
  private static let mergeKey = "<<"
  private static let nullSpellings = ["", "~", "null", "Null", "NULL"]

  var document: yaml_document_t
  let isTyped: Bool
  var visitedNodes = 0
  var visitedBytes = 0

  mutating func root() throws -> JSON { try value(at: Self.rootIndex, depth: 0) }

  private mutating func value(at index: Int32, depth: Int) throws -> JSON {
    guard let node = yaml_document_get_node(&document, index)?.pointee else { return .null }
    let line = node.start_mark.line + 1
    visitedNodes += 1
    if node.type == YAML_SCALAR_NODE { visitedBytes += node.data.scalar.length }
    guard depth <= JSON.depthLimit, visitedNodes <= Self.nodeLimit, visitedBytes <= Self.byteLimit else {
      throw Problem.invalid("The YAML at line \(line) is nested too deeply or repeats too often.")
    }
    switch node.type {
    case YAML_SEQUENCE_NODE:
      let items = node.data.sequence.items
      var values: [JSON] = []
      for item in items.start..<items.top {
        values.append(try value(at: item.pointee, depth: depth + 1))
      }
      return .array(values)
    case YAML_MAPPING_NODE:
      let pairs = node.data.mapping.pairs
      var members: [JSON.Member] = []
      for pair in pairs.start..<pairs.top {
        let key = try value(at: pair.pointee.key, depth: depth + 1)
        let content = try value(at: pair.pointee.value, depth: depth + 1)
        members.append(JSON.Member(key.string ?? key.description, content))
      }
      return try object(of: members, line: line)
    default:
      let scalar = node.data.scalar
      let text = UnsafeBufferPointer(start: scalar.value, count: scalar.length).text
      return scalar.style == YAML_PLAIN_SCALAR_STYLE ? unquotedValue(text) : .string(text)
    }
  }

  /// Refuses a key given twice, and applies `<<` merges.
  private func object(of members: [JSON.Member], line: Int) throws -> JSON {
    var names = Set<String>()
    for member in members {
      guard names.insert(member.name).inserted else {
        throw Problem.invalid("The key \(member.name.quoted) appears twice in the block that starts at line \(line).")
      }
    }
    guard let merge = members.first(where: { $0.name == Self.mergeKey }) else { return .object(members) }
    var merged = members.filter { $0.name != Self.mergeKey }
    for source in merge.value.array ?? [merge.value] {
      for inherited in source.members ?? [] {
        if names.insert(inherited.name).inserted { merged.append(inherited) }
      }
    }
    return .object(merged)
  }

  private func unquotedValue(_ text: String) -> JSON {
    if Self.nullSpellings.contains(text) { return .null }
    guard isTyped, let json = try? JSON(parsing: text) else { return .string(text) }
    return json
  }
}
