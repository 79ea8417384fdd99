import TocsinFeeds
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The most bytes that are read from a file of zones, also once it is unpacked.
private let fileLimit = 1 << 30
/// These refusals are about one zone, which is invalid or too large. The other zones are still tried.
private let statusesOfBadZone = [400, 413]

/// Reads the file here and sends it zone by zone, so that a whole country's does not burden the server.
func importZones(from path: String, _ arguments: Arguments) async throws {
  guard arguments.text("scheme") != nil else { throw UsageError("Name the zones' scheme, such as --scheme UGC.") }
  let client = try Client(arguments)
  let options = ["scheme", "code", "title", "charset", "layer"].compactMap { name in
    arguments.text(name).map { JSON.Member(name, $0.json) }
  }
  let contents = try File.contents(of: path == "-" ? "/dev/stdin" : path, limit: fileLimit)
  let file = try ZoneFile(contents, query: Field(.object(options), isTextual: true), limit: fileLimit)
  let report = ImportReport(answer: try JSON(parsing: JSONCoding.stored(file.answer)), path: path)
  report.showReading()
  guard try !arguments.has("dry-run") else { return try report.showPreview(of: "zones") }

  var loaded = 0
  for zone in file.zones {
    do {
      try await client.call("PUT", route(of: zone), body: zone.geoJSON)
      loaded += 1
    } catch let refusal as Problem where statusesOfBadZone.contains(refusal.status) {
      File.standardError.print("\(path): Zone \(zone.name.code): \(refusal)")
    }
    ProgressBar.show(loaded, of: file.zones.count, "\(loaded.grouped) zones")
  }
  ProgressBar.clear()

  say("Imported \(counted(loaded, "zone")).")
  let faults = report.answer.number(of: "rejected_count") + file.zones.count - loaded
  guard faults == 0 else { throw Problem.invalid("\(faults.grouped) could not be imported.") }
}

private func route(of zone: ZoneFile.Zone) -> String {
  let path = "/v1/zones/\(percentEncoded(zone.name.scheme))/\(percentEncoded(zone.name.code))"
  return zone.title.map { "\(path)?title=\(percentEncoded($0))" } ?? path
}
