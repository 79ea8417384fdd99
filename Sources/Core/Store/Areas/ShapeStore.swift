import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var shapes: ShapeStore { ShapeStore(transaction: self) }
}

/// The vertices of alerts' areas.
package struct ShapeStore: TransactionScoped {
  package let transaction: AppTransaction

  package func area(_ shape: Shape) throws -> Area {
    if let loaded = shape.loaded { return loaded.area }
    return try installation.areaCache.area(shape.digest) {
      guard let stored: Bytes = try sql.value("SELECT shape FROM areas WHERE digest = \(shape.digest) LIMIT 1") else {
        throw DatabaseError.damaged("The area of an alert is missing")
      }
      return try Area.decode(stored)
    }
  }

  /// Stores those areas of an alert's audiences that are new.
  func keep(of audiences: [Audience?], for alert: Alert.ID) throws {
    for shape in audiences.flatMap({ $0?.shapes ?? [] }) {
      guard let stored = shape.loaded?.stored else { continue }
      try sql.run("INSERT INTO areas VALUES (\(shape.digest), \(alert), \(stored)) ON CONFLICT DO NOTHING")
    }
  }

  /// Whether any revision of an alert chose its recipients by where they were, so that a list of them tells that.
  package func isLocated(_ alert: Alert.ID) throws -> Bool {
    try sql.exists("SELECT 1 FROM areas WHERE alert_id = \(alert)")
  }
}

/// The areas that were used last, by digest. It is emptied when it is full.
final class AreaCache: Sendable {
  private struct Contents {
    var areas: [String: Area] = [:]
    var vertices = 0
  }

  private static let vertexLimit = 1_000_000
  /// What an area takes beside its vertices, counted as vertices.
  private static let overhead = 50

  private let contents = Mutex(Contents())

  func area(_ digest: String, load: () throws -> Area) rethrows -> Area {
    if let known = contents.withLock({ $0.areas[digest] }) { return known }
    let area = try load()
    let size = area.vertices + Self.overhead
    contents.withLock { contents in
      if contents.vertices + size > Self.vertexLimit { contents = Contents() }
      contents.areas[digest] = area
      contents.vertices += size
    }
    return area
  }
}
