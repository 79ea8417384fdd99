import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// An item of a list that responders can download. As a GeoJSON feature, it is its own properties.
protocol Exportable: Encodable, Sendable {
  associatedtype Subject

  /// The columns of the CSV file, before `lat`, `lon` and `name_vouched`.
  static var columns: [String] { get }
  /// The columns after those three.
  static var laterColumns: [String] { get }
  var id: RowID<Subject> { get }
  var location: Coordinate? { get }
  var nameVouched: Bool { get }
  /// A value for each of `laterColumns`.
  var laterCells: [String?] { get }
  /// A value for each of `columns`.
  func cells(ids: PublicIDs) -> [String?]
}

/// Streams a whole list as CSV or GeoJSON, a page at a time.
struct ListExport<Item: Exportable>: Sendable {
  /// Reads the next items after an id, in order of id.
  typealias PageReader = @Sendable (_ after: RowID<Item.Subject>, AppTransaction) throws -> [Item]

  private enum Format: String, CaseIterable {
    case csv, geojson
  }

  private struct Point: Encodable {
    let type = "Point"
    let coordinates: [Double]
  }

  private struct GeoFeature: Encodable {
    let type = "Feature"
    @Nullable var geometry: Point?
    let properties: Item
  }

  let fileName: String
  let request: RequestContext
  let readPage: PageReader

  /// - Parameter query: The caller has checked which parameters it has.
  func response(to query: Field) throws -> Response {
    let format = try query["format"]?.choice() ?? Format.csv
    let headers: Headers = [
      "content-type": format == .csv ? "text/csv; charset=utf-8" : "application/geo+json",
      "content-disposition": "attachment; filename=\"\(fileName).\(format)\"",
    ]
    return Response(headers: headers) { write in
      switch format {
      case .csv: try await writeCSV(to: write)
      case .geojson: try await writeGeoJSON(to: write)
      }
    }
  }

  private func writeCSV(to write: Response.Writer) async throws {
    try await write(CSVWriter.row(Item.columns + ["lat", "lon", "name_vouched"] + Item.laterColumns))
    try await forEachPage { items in
      try await write(items.flatMap(line))
    }
  }

  private func line(of item: Item) -> Bytes {
    var cells = item.cells(ids: request.ids)
    cells.append(item.location?.lat.json.description)
    cells.append(item.location?.lon.json.description)
    cells.append(String(item.nameVouched))
    return CSVWriter.row((cells + item.laterCells).map { $0 ?? "" })
  }

  private func writeGeoJSON(to write: Response.Writer) async throws {
    try await write(#"{"type":"FeatureCollection","features":["#.bytes)
    var separator = Bytes()
    try await forEachPage { items in
      var chunk = Bytes()
      for item in items {
        let point = item.location.map { Point(coordinates: [$0.lon, $0.lat]) }
        chunk += separator
        chunk += try JSONCoding.answer(GeoFeature(geometry: point, properties: item), ids: request.ids)
        separator = ",".bytes
      }
      try await write(chunk)
    }
    try await write("]}".bytes)
  }

  private func forEachPage(_ body: ([Item]) async throws -> Void) async throws {
    var after = RowID<Item.Subject>.lowest
    while true {
      let items = try await request.database.read(.bulk) { [after] in try readPage(after, $0) }
      guard let last = items.last else { return }
      try await body(items)
      after = last.id
    }
  }
}
