import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// A street map in an MBTiles file, which works when the internet does not.
final class TileFile: Sendable {
  private static let zooms = 0...30
  /// Seconds for which a browser keeps a tile.
  private static let cacheSeconds = 86400

  /// What the pages must know to draw it.
  let facts: JSON
  private let session: Mutex<Session>

  init(_ setting: Field, in folder: Folder) throws(Problem) {
    let path = try folder.path(setting)
    let contents: Contents
    do {
      contents = try Session(.sqlite(path: path), writing: false).transaction(writing: false, Contents.init)
      session = Mutex(try Session(.sqlite(path: path), writing: false))
    } catch {
      throw setting.refusal("names \(path), which cannot be read as an MBTiles file: \(error)")
    }
    guard let sample = contents.sampleTile else { throw setting.refusal("names a file that has no tiles.") }
    guard MediaType.of(sample)?.hasPrefix("image/") == true else {
      throw setting.refusal("names a file of vector tiles. Tocsin needs images: export the map as PNG or JPEG tiles.")
    }
    facts = [
      "min_zoom": contents.leastZoom, "max_zoom": contents.greatestZoom,
      "attribution": contents.attribution.map { Markup.plain($0, limit: 200) },
    ]
  }

  private struct Contents {
    let sampleTile: Bytes?
    let leastZoom: Int
    let greatestZoom: Int
    let attribution: String?

    init(_ sql: Transaction) throws {
      sampleTile = try sql.value("SELECT tile_data FROM tiles LIMIT 1")
      leastZoom = try sql.count("SELECT MIN(zoom_level) FROM tiles")
      greatestZoom = try sql.count("SELECT MAX(zoom_level) FROM tiles")
      attribution = try sql.value("SELECT value FROM metadata WHERE name = 'attribution'")
    }
  }

  static func route(serving file: TileFile?) -> Route {
    Route("GET", "/tiles/{z}/{x}/{y}", .probe) { request in
      guard let zoom = Int(request.parameters["z"] ?? ""), zooms.contains(zoom),
        let column = UInt32(request.parameters["x"] ?? ""), let row = UInt32(request.parameters["y"] ?? ""),
        let tile = try file?.tile(zoom: zoom, column: Int(column), rowFromNorth: Int(row)),
        let type = MediaType.of(tile)
      else { throw Problem.notFound("tile") }
      return Response(headers: ["content-type": type, "cache-control": "public, max-age=\(cacheSeconds)"], body: tile)
    }
  }

  private func tile(zoom: Int, column: Int, rowFromNorth: Int) throws -> Bytes? {
    let rowFromSouth = (1 << zoom) - 1 - rowFromNorth
    return try session.withLock { session in
      try session.transaction(writing: false) { sql in
        try sql.value(
          "SELECT tile_data FROM tiles WHERE zoom_level = \(zoom) AND tile_column = \(column) AND tile_row = \(rowFromSouth)"
        )
      }
    }
  }
}
