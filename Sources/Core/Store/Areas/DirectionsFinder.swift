import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var directions: DirectionsFinder { DirectionsFinder(transaction: self) }
}

/// Words the way from devices to the nearest place of a kind. The places themselves come from an observer of
/// `DirectionsWanted`.
package struct DirectionsFinder: TransactionScoped {
  /// A line does not warn of doubt for a fix that is at most so many seconds old, and so many millimetres vague.
  private static let sureAge = 3600.0
  private static let sureAccuracy = 200_000
  /// Bytes that are reserved for each line.
  private static let usualLineSize = 64

  package let transaction: AppTransaction

  /// Nil if no place is of that kind.
  package func find(to kind: String, in languages: [String?]) throws -> Directions? {
    try transaction.notify(DirectionsWanted(kind: kind, languages: languages)).lazy.compactMap { $0 }.first
  }

  /// The way from where a device is now, in its language.
  package func line(to kind: String, for device: Device) throws -> String? {
    try lines(to: kind, for: [device.id], languages: [device.language], languageOf: [0])?.bytes.text.nonEmpty
  }

  /// Ends the text of every language with the way from one point.
  package func append(to content: inout Content, wayTo kind: String, from point: Coordinate?) throws {
    let tags = Array(content.translations.keys)
    guard let point, let directions = try find(to: kind, in: [nil] + tags), let line = directions.line(from: point)
    else {
      return
    }
    content.main.body += "\n" + line
    for (language, tag) in zip(1..., tags) {
      content.translations[tag]?.body += "\n" + (directions.line(from: point, language: language) ?? line)
    }
  }

  /// A line for each of `devices`, which are in rising order. Nil if none has one.
  func lines(to kind: String, for devices: [Device.ID], languages: [String?], languageOf: [UInt16]) throws
    -> DeviceStrings?
  {
    guard let directions = try find(to: kind, in: languages) else { return nil }
    var builder = DeviceStrings.Builder(for: devices, bytesForEach: Self.usualLineSize)
    try sql.each(
      """
      SELECT device_id, lat, lon,
        CASE WHEN at > \(now - Self.sureAge) AND accuracy <= \(Self.sureAccuracy) THEN 1 ELSE 0 END AS is_sure
      FROM positions WHERE device_id \(around: devices) AND slot = 0 AND at > \(transaction.positions.freshSince)
      ORDER BY device_id
      """
    ) { row in
      try builder.add(for: row["device_id"]) { index, bytes in
        guard let point = try row.coordinateIfValid() else { return }
        directions.write(point, try row["is_sure"], Int(languageOf[index]), &bytes)
      }
    }
    let lines = builder.finish()
    return lines.bytes.isEmpty ? nil : lines
  }
}
