import TocsinFormats
import TocsinSupport

package enum Topic {
  /// Topics of one device, or of one audience.
  package static let limit = 100
  /// They part the topics in a spreadsheet's cell.
  private static let separators = ",;|"

  /// A list of names without repeats.
  package static func names(_ field: Field, mayBeEmpty: Bool) throws(Problem) -> [String] {
    var list = field
    if field.isTextual, let cell = field.json.string {
      let parts = cell.split(whereSeparator: separators.contains).compactMap(\.trimmed.nonEmpty)
      list = Field(parts.json, at: field.path)
    }
    var names: [String] = []
    for item in try list.list(limit: limit, mayBeEmpty: mayBeEmpty) {
      let name = try item.string(limit: 128).trimmed
      guard !name.utf8.contains(where: { $0 < UInt8(ascii: " ") || separators.utf8.contains($0) }) else {
        throw item.refusal("must not hold a comma, a semicolon, a bar or a control character.")
      }
      if !names.contains(name) { names.append(name) }
    }
    return names
  }
}
