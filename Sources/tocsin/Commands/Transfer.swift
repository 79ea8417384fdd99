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
    Option("kind", "KIND", "The kind of the places, such as exit"), Option("site", "NAME", "The site of the places"),
    Option("columns", "LIST", "What the columns of places mean, such as name:2,lon:5,lat:6"),
  ] + Client.options
) { arguments in
  if arguments.operands.count == 2, arguments.operands[0] == "zones" {
    return try await importZones(from: arguments.operands[1], arguments)
  }
  let things = arguments.operands.count == 1 ? "devices" : arguments.operands.first ?? ""
  guard ["devices", "places"].contains(things), let path = arguments.operands.last
  else {
    throw UsageError("Import one file at a time: tocsin import FILE")
  }
  let query = ["app", "environment", "kind", "site", "columns"].compactMap { name in
    arguments.text(name).map { "\(name)=\(percentEncoded($0))" }
  }
  let report = try await upload(
    path, to: "/v1/\(things)/import?" + query.joined(separator: "&"), with: Client(arguments))
  for row in report["rejected"]?.array ?? [] {
    File.standardError.print("\(path):\(row["line"]?.int ?? 0): \(row["reason"]?.string ?? "")")
  }
  if let ignored = report["ignored_columns"]?.array?.compactMap(\.string), !ignored.isEmpty {
    say("Ignored columns: \(ignored.joined(separator: ", "))")
  }
  if let used = report["columns"]?.members {
    say("Read " + used.map { "\($0.name) from \($0.value)" }.joined(separator: ", ") + ".")
  }
  let rejected = report["rejected_count"]?.int ?? 0
  say("Imported \((report["imported"]?.int ?? 0).grouped) \(things).")
  guard rejected == 0 else {
    throw Problem.invalid(
      "\(rejected.grouped) \(rejected == 1 ? "row was" : "rows were") rejected. The rest are stored, and importing again doubles nothing."
    )
  }
}

func upload(_ path: String, to route: String, with client: Client) async throws -> JSON {
  let file = path == "-" ? File.standardInput : try File(reading: path)
  var fetch = client.request("POST", route)
  let size = file.size
  (fetch.upload, fetch.timeout) = (file, 0)
  fetch.onUpload = { ProgressBar.show($0, of: size, "\(($0 >> 10).grouped) KB") }
  fetch.headers.add("content-type", "application/octet-stream")
  defer { ProgressBar.clear() }
  return try await client.send(fetch)
}

let exportCommand = Command(
  name: "export", summary: "Write all devices to standard output, without positions",
  options: [Option("format", "csv|jsonl", "Default: csv")] + Client.options
) { arguments in
  let client = try Client(arguments)
  var fetch = client.request("GET", "/v1/devices/export?format=\(percentEncoded(arguments.text("format") ?? "csv"))")
  (fetch.download, fetch.timeout) = (.standardOutput, 0)
  _ = try await client.send(fetch)
}
