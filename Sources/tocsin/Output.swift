import TocsinSupport

func say(_ text: String) { File.standardOutput.print(text) }

/// A number with its noun, such as `1 row` or `1,200 rows`.
func counted(_ count: Int, _ singular: String, _ plural: String? = nil) -> String {
  let noun = count == 1 ? singular : plural ?? singular + "s"
  return "\(count.grouped) \(noun)"
}

func countedPeople(_ count: Int) -> String { counted(count, "person", "people") }

struct TableRow {
  let label: String
  let text: String
}

/// Two indented columns, of which the first is as wide as its longest label.
func table(_ rows: [TableRow]) -> String {
  let width = rows.map(\.label.count).max() ?? 0
  let lines = rows.map { row in
    let padding = String(repeating: " ", count: width - row.label.count)
    return "  \(row.label)\(padding)  \(row.text)"
  }
  return lines.joined(separator: "\n")
}
