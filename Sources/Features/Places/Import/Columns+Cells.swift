import TocsinFormats
import TocsinSupport

/// Reads the cells of one row.
extension Columns {
  /// A place's texts and groups, with null for a cell that is empty.
  func details(in cells: [String]) -> JSON {
    var fields: JSON = [:]
    for name in PlaceDetails.textNames where has(name) {
      let text = cell(name, in: cells)
      let mayBeNumber = ["reference", "building", "floor"].contains(name)
      fields[name] = (mayBeNumber ? text.map(Self.withoutZeroFraction) : text).json
    }
    if has("groups") {
      let groups = (cell("groups", in: cells) ?? "").split { ",;|".contains($0) }
      fields["groups"] = groups.compactMap(\.trimmed.nonEmpty).json
    }
    return fields
  }

  /// The row's position or outline, as a GeoJSON geometry.
  func geometry(in cells: [String]) throws(Problem) -> JSON {
    let written = cell("geometry", in: cells)
    if let written, let geometry = try? JSON(parsing: written), geometry.members != nil { return geometry }
    guard let pair = lonAndLat(in: cells) else {
      throw .invalid(written == nil ? "The row has no position." : "Its geometry is neither GeoJSON nor a WKT point.")
    }
    guard pair.count == 2, let lon = Double(written: pair[0]), let lat = Double(written: pair[1]) else {
      throw .invalid("The position \(pair.joined(separator: " ").quoted) is not two numbers in degrees.")
    }
    return ["type": "Point", "coordinates": [lon, lat]]
  }

  func hasPosition(in cells: [String]) -> Bool {
    (try? geometry(in: cells)) != nil
  }

  private func lonAndLat(in cells: [String]) -> [String]? {
    if let lon = cell("lon", in: cells), let lat = cell("lat", in: cells) { return [lon, lat] }
    if let text = cell("geometry", in: cells), text.uppercased().hasPrefix("POINT") {
      return Self.splitNumbers(String(text.drop { $0 != "(" }))
    }
    if let text = cell("lon_lat", in: cells) { return Self.splitNumbers(text) }
    if let text = cell("lat_lon", in: cells) { return Self.splitNumbers(text).reversed() }
    return nil
  }

  private func cell(_ meaning: String, in cells: [String]) -> String? {
    guard let number = numbers[meaning], number < cells.count else { return nil }
    let text = CSVWriter.unguarded(cells[number].trimmed)
    let isEmpty = Self.positionMeanings.contains(meaning) ? EmptyCell.isMarkOrWord(text) : EmptyCell.isMark(text)
    return isEmpty ? nil : text.nonEmpty
  }

  /// One program writes 6.0 where another writes 6.
  private static func withoutZeroFraction(_ text: String) -> String {
    let whole = text.dropLast(2)
    guard text.hasSuffix(".0") || text.hasSuffix(",0"), Int(whole) != nil else { return text }
    return String(whole)
  }

  /// A comma can stand between two numbers, or within each.
  private static func splitNumbers(_ text: String) -> [String] {
    let words = text.split { " ;()[]".contains($0) }
    let parts = words.compactMap { word in String(word.hasSuffix(",") ? word.dropLast() : word).nonEmpty }
    return parts.count == 1 ? parts[0].split(separator: ",").map(String.init) : parts
  }
}
