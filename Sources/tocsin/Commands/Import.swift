import TocsinFormats
import TocsinNetworking
import TocsinSupport

let importCommand = Command(
  name: "import", operands: "[devices|zones|places] FILE",
  summary: "Load devices, zones or places from a file. `-` reads standard input",
  options: [
    Option("app", "NAME", "The app of rows that name none"),
    Option("environment", "NAME", "The environment of rows that name none"),
    Option("scheme", "NAME", "The scheme of the zones, such as UGC"),
    Option("code", "PROPERTY", "Where a zone's code is, or a pattern such as {STATE}Z{ZONE}"),
    Option("title", "PROPERTY", "Where a zone's title is. Default: name"),
    Option("kind", "KIND", "The kind of the places, such as exit"),
    Option("site", "NAME", "The site of the places"),
    Option("columns", "LIST", "What the columns of places mean, such as name:2,lon:5,lat:6"),
  ] + Client.options,
  action: importFile)

private func importFile(_ arguments: Arguments) async throws {
  let things = arguments.operands.count == 1 ? "devices" : arguments.operands[0]
  guard ["devices", "zones", "places"].contains(things), let path = arguments.operands.last else {
    throw UsageError("Import one file at a time: tocsin import FILE")
  }
  if things == "zones" { return try await importZones(from: path, arguments) }

  let client = try Client(arguments)
  let report = try await client.upload(path, to: "/v1/\(things)/import?\(query(from: arguments))")
  showRejectedRows(in: report, of: path)
  showColumns(in: report)
  say("Imported \(report.number(of: "imported").grouped) \(things).")

  let rejected = report.number(of: "rejected_count")
  guard rejected == 0 else {
    let rowsWere = rejected == 1 ? "row was" : "rows were"
    throw Problem.invalid(
      "\(rejected.grouped) \(rowsWere) rejected. The rest are stored, and importing again doubles nothing.")
  }
}

/// The options that the server's import routes take under the same names.
private func query(from arguments: Arguments) -> String {
  var parameters: [String] = []
  for name in ["app", "environment", "kind", "site", "columns"] {
    if let value = arguments.text(name) { parameters.append("\(name)=\(percentEncoded(value))") }
  }
  return parameters.joined(separator: "&")
}

private func showRejectedRows(in report: JSON, of path: String) {
  for row in report["rejected"]?.array ?? [] {
    File.standardError.print("\(path):\(row.number(of: "line")): \(row.text(of: "reason"))")
  }
}

private func showColumns(in report: JSON) {
  if let ignored = report["ignored_columns"]?.array?.compactMap(\.string), !ignored.isEmpty {
    say("Ignored columns: \(ignored.joined(separator: ", "))")
  }
  if let used = report["columns"]?.members {
    let sources = used.map { "\($0.name) from \($0.value)" }
    say("Read \(sources.joined(separator: ", ")).")
  }
}
