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

/// Lines of cells, in columns that are as wide as their longest cell.
func columns(_ rows: [[String]]) -> String {
  let cells = rows.map { $0.map(printable) }
  let widths = (cells.first ?? []).indices.map { column in cells.map { $0[column].count }.max() ?? 0 }
  let lines = cells.map { row in
    zip(row, widths).map { $0 + String(repeating: " ", count: $1 - $0.count) }.joined(separator: "  ").trimmed
  }
  return lines.joined(separator: "\n")
}

/// Someone else's text on one line, without the control characters by which it could steer a terminal.
func printable(_ text: String) -> String {
  String(String.UnicodeScalarView(text.unicodeScalars.map { $0.properties.generalCategory == .control ? " " : $0 }))
}
