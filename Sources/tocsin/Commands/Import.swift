import TocsinFormats
import TocsinNetworking
import TocsinSupport

let importCommand = Command(
  name: "import", operands: "[devices|people|zones|places] FILE",
  summary: "Load devices, people, zones or places from a file. `-` reads standard input",
  options: [
    Option("app", "NAME", "The app of rows that name none"),
    Option("environment", "NAME", "The environment of rows that name none"),
    Option("scheme", "NAME", "The scheme of the zones, such as UGC"),
    Option("code", "PROPERTY", "Where a zone's code is, or a pattern such as {STATE}Z{ZONE}"),
    Option("title", "PROPERTY", "Where a zone's title is. Default: name"),
    Option("kind", "KIND", "The kind of the places, such as exit"),
    Option("site", "NAME", "The site of the places"),
    Option("columns", "LIST", "What the columns of people or places mean, such as name:2,lon:5,lat:6"),
    Option("charset", "NAME", "The file's encoding, such as Shift_JIS, if it is not Unicode or Windows-1252"),
    Option("layer", "NAME", "The sheet or the layer to read, if the file has several"),
    Option("dry-run", nil, "Only say what importing the people, zones or places would do"),
  ] + rosterOptions + Client.options,
  action: importFile)

/// The options that the import routes take as they are.
let fileOptions = ["columns", "charset", "layer", "dry-run"]

private func importFile(_ arguments: Arguments) async throws {
  let things = arguments.operands.count == 1 ? "devices" : arguments.operands[0]
  guard ["devices", "people", "zones", "places"].contains(things), let path = arguments.operands.last else {
    throw UsageError("Import one file at a time: tocsin import FILE")
  }
  if things == "people" { return try await importPeople(from: path, arguments) }
  try arguments.refuse(rosterOptions, because: "is only for `tocsin import people`. Nothing was imported.")
  if things == "zones" { return try await importZones(from: path, arguments) }

  let isDryRun = try arguments.has("dry-run")
  guard !isDryRun || things == "places" else {
    throw UsageError("--dry-run is not for devices. Nothing was imported.")
  }

  let client = try Client(arguments)
  let parameters = query(of: ["app", "environment", "kind", "site"] + fileOptions, from: arguments)
  let answer = try await client.upload(path, to: "/v1/\(things)/import?\(parameters)")
  let report = ImportReport(answer: answer, path: path)
  report.showReading()
  guard !isDryRun else { return try report.showPreview(of: things) }
  say("Imported \(report.imported(things)).")
  try report.requireNoRejections()
}

/// Some options as the query of an import route, which takes them with underscores for their hyphens.
func query(of options: [String], from arguments: Arguments) -> String {
  var parameters: [(String, String)] = []
  for option in options {
    if let value = arguments.text(option) { parameters.append((option.replacing("-", with: "_"), value)) }
  }
  return formEncoded(parameters)
}
