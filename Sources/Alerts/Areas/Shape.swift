import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// An area as an audience holds it. Its vertices are stored apart, and loaded only by whoever tests a position.
package struct Shape: Equatable, Sendable {
  package let digest: String
  package let summary: JSON
  fileprivate var loaded: (area: Area, stored: Bytes)?

  package init(_ area: Area) {
    let stored = area.stored
    (digest, summary, loaded) = (sha256(stored).prefix(16).hex, area.summary, (area, stored))
  }

  init(stored field: Field) throws {
    digest = try field.required("digest").string(limit: 64)
    summary = try field.required("summary").json
  }

  var stored: JSON { ["digest": digest, "summary": summary] }

  package static func == (left: Shape, right: Shape) -> Bool { left.digest == right.digest }
}

/// The areas that were used last, by digest.
final class AreaCache: Sendable {
  private static let vertexLimit = 1_000_000

  private let contents = Mutex<(areas: [String: Area], vertices: Int)>(([:], 0))

  func area(_ digest: String, load: () throws -> Area) rethrows -> Area {
    if let known = contents.withLock({ $0.areas[digest] }) { return known }
    let area = try load()
    let size = area.vertices + 50
    contents.withLock { contents in
      if contents.vertices + size > Self.vertexLimit { contents = ([:], 0) }
      contents.areas[digest] = area
      contents.vertices += size
    }
    return area
  }
}

extension Books {
  package func area(_ shape: Shape) throws -> Area {
    if let loaded = shape.loaded { return loaded.area }
    return try installation.areas.area(shape.digest) {
      guard let stored = try db.first("SELECT shape FROM areas WHERE digest = \(shape.digest) LIMIT 1", { $0.bytes(0) })
      else { throw DatabaseError.damaged("The area of an alert is missing") }
      return try Area.decode(stored)
    }
  }

  /// Stores the areas of an alert that are new.
  func keep(_ audiences: [Audience?], for alert: Int64) throws {
    for shape in audiences.flatMap({ $0?.shapes ?? [] }) {
      guard let stored = shape.loaded?.stored else { continue }
      try db.run("INSERT INTO areas VALUES (\(shape.digest), \(alert), \(stored)) ON CONFLICT DO NOTHING")
    }
  }

  /// Whether any revision chose its recipients by where they were, so that its roster tells where they were.
  package func isLocated(_ alert: Int64) throws -> Bool {
    try db.exists("SELECT 1 FROM areas WHERE alert_id = \(alert)")
  }
}
