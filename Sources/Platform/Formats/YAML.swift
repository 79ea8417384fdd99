import TocsinCYAML
import TocsinSupport

/// Reads one YAML document into a JSON value, with libyaml.
package enum YAML {
  /// Aliases can multiply a small file into a huge value.
  private static let nodeLimit = 200_000

  /// Unless `typed`, every scalar but null stays text, so that a key id such as `12E4567890` is not read as a number.
  package static func parse(_ bytes: Bytes, typed: Bool = false) throws -> JSON {
    let text = try TextDecoder.decode(bytes)
    guard !text.isEmpty else { return .null }
    var parser = yaml_parser_t()
    var document = yaml_document_t()
    yaml_parser_initialize(&parser)
    defer { yaml_parser_delete(&parser) }
    let loaded = withUnsafeMutablePointer(to: &parser) { parser in
      text.withUnsafeBufferPointer {
        yaml_parser_set_input_string(parser, $0.baseAddress, $0.count)
        return yaml_parser_load(parser, &document) == 1
      }
    }
    guard loaded else {
      let (problem, line) = (parser.problem.map { String(cString: $0) } ?? "unreadable", parser.problem_mark.line + 1)
      let hint = problem.contains("cannot start any token") ? " Indent with spaces, not tabs." : ""
      throw Problem.invalid("Not valid YAML at line \(line): \(problem).\(hint)")
    }
    defer { yaml_document_delete(&document) }
    var visited = 0
    func value(_ index: Int32, depth: Int) throws -> JSON {
      guard let node = yaml_document_get_node(&document, index)?.pointee else { return .null }
      visited += 1
      guard depth <= JSON.depthLimit, visited <= nodeLimit else {
        throw Problem.invalid("The YAML at line \(node.start_mark.line + 1) is nested too deeply or repeats too often.")
      }
      switch node.type {
      case YAML_SEQUENCE_NODE:
        let items = node.data.sequence.items
        return .array(try (items.start..<items.top).map { try value($0.pointee, depth: depth + 1) })
      case YAML_MAPPING_NODE:
        let pairs = node.data.mapping.pairs
        let members = try (pairs.start..<pairs.top).map { pair in
          let key = try value(pair.pointee.key, depth: depth + 1)
          return JSON.Member(key.string ?? key.description, try value(pair.pointee.value, depth: depth + 1))
        }
        return try mapping(members, line: node.start_mark.line + 1)
      default:
        let text = UnsafeBufferPointer(start: node.data.scalar.value, count: node.data.scalar.length).text
        return node.data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? plain(text, typed: typed) : .string(text)
      }
    }
    return try value(1, depth: 0)
  }

  /// Refuses a key given twice, and applies `<<` merges.
  private static func mapping(_ members: [JSON.Member], line: Int) throws -> JSON {
    var names = Set<String>()
    for member in members where !names.insert(member.name).inserted {
      throw Problem.invalid("The key \(member.name.quoted) appears twice in the block that starts at line \(line).")
    }
    let merged = members.filter { $0.name == "<<" }.flatMap { $0.value.array ?? [$0.value] }
    let inherited = merged.flatMap { $0.members ?? [] }.filter { names.insert($0.name).inserted }
    return .object(members.filter { $0.name != "<<" } + inherited)
  }

  private static func plain(_ text: String, typed: Bool) -> JSON {
    if ["", "~", "null", "Null", "NULL"].contains(text) { return .null }
    guard typed, let json = try? JSON(parsing: text) else { return .string(text) }
    return json
  }
}
