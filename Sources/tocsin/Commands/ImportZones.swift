import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The most bytes that are read from a file of zones.
private let fileLimit = 1 << 30
/// A longer title is cut to this length, so that the server takes it.
private let titleLimit = 200
private let mostFaultsShown = 100
/// These refusals are about one zone, which is invalid or too large. The other zones are still tried.
private let statusesOfBadZone = [400, 413]

/// Loads each feature of a GeoJSON file as a zone. Features with the same code are one zone.
func importZones(from path: String, _ arguments: Arguments) async throws {
  guard let scheme = arguments.text("scheme") else { throw UsageError("Name the zones' scheme, such as --scheme UGC.") }
  let client = try Client(arguments)
  let codePatterns = arguments.text("code").map { [$0] } ?? [scheme, "code", "id"]
  let titlePattern = arguments.text("title") ?? "name"
  var faults: [String] = []
  let zones = group(try readFeatures(from: path), by: codePatterns, faults: &faults)

  var loaded = 0
  for (code, parts) in zones.sorted(by: { $0.key < $1.key }) {
    var route = "/v1/zones/\(percentEncoded(scheme))/\(percentEncoded(code))"
    if let title = fill(titlePattern, from: parts[0]) { route += "?title=\(percentEncoded(title.cut(to: titleLimit)))" }
    do {
      try await client.call("PUT", route, body: ["type": "FeatureCollection", "features": parts])
      loaded += 1
    } catch let refusal as Problem where statusesOfBadZone.contains(refusal.status) {
      faults.append("Zone \(code): \(refusal)")
    }
    ProgressBar.show(loaded, of: zones.count, "\(loaded.grouped) zones")
  }
  ProgressBar.clear()

  for fault in faults.prefix(mostFaultsShown) {
    File.standardError.print("\(path): \(fault)")
  }
  say("Imported \(loaded.grouped) zones.")
  guard faults.isEmpty else { throw Problem.invalid("\(faults.count.grouped) could not be imported.") }
}

/// The features of a FeatureCollection, or a single Feature.
private func readFeatures(from path: String) throws -> [JSON] {
  let contents = try File.contents(of: path == "-" ? "/dev/stdin" : path, limit: fileLimit)
  let document = try JSON(parsing: TextDecoder.decode(contents), lenient: true)
  let documentAsFeature = document["geometry"] == nil ? [] : [document]
  let features = document["features"]?.array ?? documentAsFeature
  guard !features.isEmpty else { throw Problem.invalid("\(path) holds no GeoJSON Feature.") }
  return features
}

/// Groups features by their code, which comes from the first pattern that each can fill.
private func group(_ features: [JSON], by patterns: [String], faults: inout [String]) -> [String: [JSON]] {
  var zones: [String: [JSON]] = [:]
  for (index, feature) in features.enumerated() {
    if let code = patterns.lazy.compactMap({ fill($0, from: feature) }).first {
      zones[code, default: []].append(feature)
    } else {
      let names = feature["properties"]?.members?.map(\.name) ?? []
      let known = names.joined(separator: ", ").nonEmpty ?? "none"
      faults.append("Feature \(index + 1) has no code. Name its property with --code. It has: \(known).")
    }
  }
  return zones
}

/// The value of a property, or of a pattern of them such as `{STATE}Z{ZONE}`. Nil if the feature lacks one.
private func fill(_ pattern: String, from feature: JSON) -> String? {
  guard pattern.contains("{") else { return property(pattern, of: feature) }
  var filled = ""
  for part in pattern.split(separator: "{") {
    guard let placeholder = part.cut(at: "}") else {
      filled += part
      continue
    }
    guard let value = property(placeholder.before, of: feature) else { return nil }
    filled += value + placeholder.after
  }
  return filled
}

/// A property in any letter case. The name `id` also finds the feature's own id.
private func property(_ name: String, of feature: JSON) -> String? {
  let member = feature["properties"]?.members?.first { $0.name.lowercased() == name.lowercased() }
  let fallback = name == "id" ? feature["id"] : nil
  guard let value = member?.value ?? fallback else { return nil }
  return value.string?.trimmed.nonEmpty ?? value.int.map(String.init)
}
