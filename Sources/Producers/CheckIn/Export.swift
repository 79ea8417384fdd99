import API
import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension Call {
  private enum Format: String, CaseIterable { case csv, geojson }

  /// Streams a list as CSV or GeoJSON. `rows` gives those after an id, in order of id.
  func export(_ name: String, columns: [String], rows: @escaping @Sendable (Books, _ after: Int64) throws -> [Listed])
    throws -> Response
  {
    let format = try query("format")["format"]?.choice() ?? Format.csv
    let headers: Headers = [
      "content-type": format == .csv ? "text/csv; charset=utf-8" : "application/geo+json",
      "content-disposition": "attachment; filename=\"\(name).\(format)\"",
    ]
    return Response(headers: headers) { [keeper] write in
      try await write(
        format == .csv ? CSVWriter.row(columns + ["lat", "lon"]) : #"{"type":"FeatureCollection","features":["#.bytes)
      var after = Int64(0)
      while case let page = try await keeper.read(.bulk, { [after] in try rows($0, after) }), let last = page.last {
        let pieces = page.map { format == .csv ? Self.line($0.view, columns) : Self.feature($0.view).bytes }
        try await write(
          format == .csv ? pieces.flatMap { $0 } : (after == 0 ? [] : [44]) + pieces.joined(separator: [44]))
        after = last.id
      }
      if format == .geojson { try await write("]}".bytes) }
    }
  }

  private static func line(_ view: JSON, _ columns: [String]) -> Bytes {
    let values = columns.map { view[$0] } + ["lat", "lon"].map { view["location"]?[$0] }
    return CSVWriter.row(
      values.map { value in
        guard let value, value != .null else { return "" }
        return value.string ?? value.array?.compactMap { $0["text"]?.string }.joined(separator: "\n")
          ?? value.description
      })
  }

  private static func feature(_ view: JSON) -> JSON {
    let point = view["location"].flatMap { place -> JSON? in
      place["lat"].map { ["type": "Point", "coordinates": [place["lon"] ?? .null, $0]] }
    }
    return ["type": "Feature", "geometry": point, "properties": view]
  }
}
