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
  ] + rosterOptions + Client.options,
  action: importFile)

private func importFile(_ arguments: Arguments) async throws {
  let things = arguments.operands.count == 1 ? "devices" : arguments.operands[0]
  guard ["devices", "people", "zones", "places"].contains(things), let path = arguments.operands.last else {
    throw UsageError("Import one file at a time: tocsin import FILE")
  }
  if things == "people" { return try await importPeople(from: path, arguments) }
  try arguments.refuse(rosterOptions, because: "is only for `tocsin import people`. Nothing was imported.")
  if things == "zones" { return try await importZones(from: path, arguments) }

  let client = try Client(arguments)
  let parameters = query(of: ["app", "environment", "kind", "site", "columns"], from: arguments)
  let answer = try await client.upload(path, to: "/v1/\(things)/import?\(parameters)")
  let report = ImportReport(answer: answer, path: path)
  report.showReading()
  say("Imported \(answer.number(of: "imported").grouped) \(things).")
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
