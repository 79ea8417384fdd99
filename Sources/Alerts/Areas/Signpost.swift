import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Words the way to the nearest place of one kind, in a line that needs no escape in JSON.
package struct Signpost {
  /// Bytes that a line takes at most.
  package static let lineLimit = 300

  /// Appends the line, or nothing if no place is near. The language is a position in the list that was asked for.
  let write: (Coordinate, _ isSure: Bool, _ language: Int, inout Bytes) -> Void

  package init(write: @escaping (Coordinate, Bool, Int, inout Bytes) -> Void) { self.write = write }

  package func line(from point: Coordinate, language: Int = 0) -> String? {
    var line = Bytes()
    write(point, true, language, &line)
    return line.text.nonEmpty
  }
}

/// A kind of place in its one spelling, so that `Assembly point` and `assembly-point` are the same.
package func placeKind(_ field: Field) throws(Problem) -> String {
  let words = try field.string(limit: 40).lowercased().split { " -_".contains($0) }
  guard !words.isEmpty, words.joined().allSatisfy({ $0.isLetter || $0.isNumber }) else {
    throw field.refusal("must be letters and digits, such as exit or assembly_point.")
  }
  let kind = words.joined(separator: "_")
  return ["aed", "dae", "dea"].contains(kind) ? "defibrillator" : kind == "health_center" ? "health_centre" : kind
}

extension Books {
  /// A line for each of `devices`, which are in rising order, end to end, and where each starts.
  package func directions(to kind: String, for devices: [Int64], languages: [String?], languageOf: [UInt16]) throws -> (
    lines: Bytes, offsets: [Int32]
  ) {
    guard let low = devices.first, let high = devices.last,
      let signpost = try installation.hooks.signpost(self, kind, languages)
    else { return ([], []) }
    let match: SQL = high - low < devices.count * 4 ? "BETWEEN \(low) AND \(high)" : "\(in: devices)"
    var (lines, offsets) = (Bytes(), [Int32(0)])
    lines.reserveCapacity(devices.count * 64)
    try db.each(
      """
      SELECT device_id, lat, lon, CASE WHEN at > \(now - 3600) AND accuracy <= 200000 THEN 1 ELSE 0 END FROM positions
      WHERE device_id \(match) AND slot = 0 AND at > \(freshSince) ORDER BY device_id
      """
    ) { row in
      let id = row.int64(0)
      while offsets.count <= devices.count, devices[offsets.count - 1] < id { offsets.append(Int32(lines.count)) }
      guard case let index = offsets.count - 1, index < devices.count, devices[index] == id else { return }
      if let point = row.validCoordinate(1) { signpost.write(point, row.bool(3), Int(languageOf[index]), &lines) }
      offsets.append(Int32(lines.count))
    }
    return (lines, offsets + repeatElement(Int32(lines.count), count: devices.count + 1 - offsets.count))
  }

  /// Ends the text of every language with the way from one point.
  package func addDirections(to kind: String, from point: Coordinate?, into content: inout Content) throws {
    let tags = Array(content.translations.keys)
    guard let point, let signpost = try installation.hooks.signpost(self, kind, [nil] + tags),
      let line = signpost.line(from: point)
    else { return }
    content.main.body += "\n" + line
    for (index, tag) in tags.enumerated() {
      content.translations[tag]?.body += "\n" + (signpost.line(from: point, language: index + 1) ?? line)
    }
  }

  /// With the way from where the device is now.
  package func notice(of alert: Alert, for device: Device) throws -> JSON {
    var notice = notice(of: alert, in: device.language)
    guard let kind = alert.revision.content.nearest, alert.isLive(at: now) else { return notice }
    notice["directions"] = try directions(to: kind, for: [device.id], languages: [device.language], languageOf: [0])
      .lines.text.nonEmpty.json
    return notice
  }
}
