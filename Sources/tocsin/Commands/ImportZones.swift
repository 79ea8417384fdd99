import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Loads each feature of a GeoJSON file as a zone. Features with the same code are one zone.
func importZones(from path: String, _ arguments: Arguments) async throws {
  guard let scheme = arguments.text("scheme") else { throw UsageError("Name the zones' scheme, such as --scheme UGC.") }
  let client = try Client(arguments)
  let document = try JSON(
    parsing: TextDecoder.decode(File.contents(of: path == "-" ? "/dev/stdin" : path, limit: 1 << 30)), lenient: true)
  guard let features = document["features"]?.array ?? document["geometry"].map({ _ in [document] }), !features.isEmpty
  else {
    throw Problem.invalid("\(path) holds no GeoJSON Feature.")
  }
  var (zones, faults) = ([String: [JSON]](), [String]())
  let patterns = arguments.text("code").map { [$0] } ?? [scheme, "code", "id"]
  for (index, feature) in features.enumerated() {
    if let code = patterns.lazy.compactMap({ fill($0, from: feature) }).first {
      zones[code, default: []].append(feature)
    } else {
      let known = feature["properties"]?.members?.map(\.name).joined(separator: ", ").nonEmpty ?? "none"
      faults.append("Feature \(index + 1) has no code. Name its property with --code. It has: \(known).")
    }
  }
  var loaded = 0
  for (code, parts) in zones.sorted(by: { $0.key < $1.key }) {
    let title = fill(arguments.text("title") ?? "name", from: parts[0]).map {
      "?title=" + percentEncoded($0.cut(to: 200))
    }
    do {
      let route = "/v1/zones/\(percentEncoded(scheme))/\(percentEncoded(code))\(title ?? "")"
      _ = try await client.call("PUT", route, body: ["type": "FeatureCollection", "features": parts])
      loaded += 1
    } catch let refusal as Problem where [400, 413].contains(refusal.status) {
      faults.append("Zone \(code): \(refusal)")
    }
    ProgressBar.show(loaded, of: zones.count, "\(loaded.grouped) zones")
  }
  ProgressBar.clear()
  for fault in faults.prefix(100) { File.standardError.print("\(path): \(fault)") }
  say("Imported \(loaded.grouped) zones.")
  guard faults.isEmpty else { throw Problem.invalid("\(faults.count.grouped) could not be imported.") }
}

/// A property in any letter case, or a pattern of them such as `{STATE}Z{ZONE}`.
private func fill(_ pattern: String, from feature: JSON) -> String? {
  func value(_ name: String) -> String? {
    let own = feature["properties"]?.members?.first { $0.name.lowercased() == name.lowercased() }?.value
    return (own ?? (name == "id" ? feature["id"] : nil)).flatMap {
      $0.string?.trimmed.nonEmpty ?? $0.int.map(String.init)
    }
  }
  guard pattern.contains("{") else { return value(pattern) }
  let parts = pattern.split(separator: "{").map { part in
    guard let (name, rest) = part.cut(at: "}") else { return Optional(String(part)) }
    return value(name).map { $0 + rest }
  }
  return parts.contains(nil) ? nil : parts.compactMap { $0 }.joined()
}
