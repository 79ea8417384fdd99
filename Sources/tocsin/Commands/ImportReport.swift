import TocsinFormats
import TocsinSupport

/// What the answers of all imports of a table have in common.
struct ImportReport {
  let answer: JSON
  /// The file, as the user named it.
  let path: String

  /// Shows the rows that were rejected, and how the columns were understood.
  func showReading() {
    for row in answer["rejected"]?.array ?? [] {
      File.standardError.print("\(path):\(row.number(of: "line")): \(row.text(of: "reason"))\(cell(of: row))")
    }
    let ignored = answer.texts(of: "ignored_columns")
    if !ignored.isEmpty { say("Ignored columns: \(ignored.joined(separator: ", "))") }
    if let used = answer["columns"]?.members {
      let sources = used.map { "\($0.name) from \($0.value)" }
      say("Read \(sources.joined(separator: ", ")).")
    }
    if let encoding = answer["encoding"]?.string, encoding != "UTF-8" { say("Encoding: \(encoding)") }
    for note in answer.texts(of: "notes") { say(note) }
  }

  /// Such as "1 place" or "2 places", for `things` in the plural.
  func imported(_ things: String) -> String { counted(answer.number(of: "imported"), String(things.dropLast())) }

  /// Ends a dry run.
  func showPreview(of things: String) throws {
    say("\(imported(things)) would be imported. Nothing was stored.")
    for name in answer.texts(of: "sample") { say("  \(name)") }
    try requireNoRejections(isDryRun: true)
  }

  /// The column and the contents of a row's bad cell, if the server names them.
  private func cell(of row: JSON) -> String {
    guard let contents = row["cell"]?.string?.nonEmpty else { return "" }
    let column = row["column"]?.string ?? "cell"
    return " (\(column): \(contents.quoted))"
  }

  func requireNoRejections(isDryRun: Bool = false) throws {
    let rejected = answer.number(of: "rejected_count")
    guard rejected > 0 else { return }
    if isDryRun { throw Problem.invalid("\(counted(rejected, "row")) would be rejected.") }
    throw Problem.invalid(
      "\(counted(rejected, "row was", "rows were")) rejected. The rest are stored, and importing again doubles nothing."
    )
  }
}
