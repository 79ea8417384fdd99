import TocsinGeo
import TocsinSupport

/// The areas that were used last, by digest, and sketches of many more large ones than there is room for.
struct AreaCache: Sendable {
  /// As many as the zones of one audience may have. A vertex takes about 30 bytes with its share of the index.
  private static let vertexLimit = 5_000_000
  /// What an area takes beside its vertices, counted as vertices.
  private static let overhead = 50
  /// Bytes, which hold about 500 sketches.
  private static let sketchesLimit = 32 << 20
  /// An area with fewer vertices is about as small as its sketch would be, and quick to decode again.
  private static let fewestVerticesSketched = 5000

  private let areas = BoundedCache<String, Area>(costLimit: Self.vertexLimit)
  private let sketches = BoundedCache<String, AreaSketch>(costLimit: Self.sketchesLimit)

  func area(_ digest: String, load: () throws -> Area) rethrows -> Area {
    if let known = areas[digest] { return known }
    let area = try load()
    let vertices = area.vertices
    areas.insert(area, for: digest, cost: vertices + Self.overhead)
    if vertices >= Self.fewestVerticesSketched, sketches[digest] == nil {
      let sketch = AreaSketch(of: area)
      sketches.insert(sketch, for: digest, cost: sketch.byteCount)
    }
    return area
  }

  /// Whether a point is within `metres` of an area, or nil if the area would have to be loaded to tell.
  func touches(_ digest: String, _ point: Coordinate, within metres: Double) -> Bool? {
    sketches[digest]?.touches(point, within: metres) ?? areas[digest]?.touches(point, within: metres)
  }
}
