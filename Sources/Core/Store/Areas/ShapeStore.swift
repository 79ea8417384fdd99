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

  /// Whether a point is within `metres` of all the shapes. It loads an area only if nothing in memory settles that.
  func touches(_ shapes: [Shape], _ point: Coordinate, within metres: Double) throws -> Bool {
    var unsettled: [Shape] = []
    for shape in shapes {
      let answer = installation.areaCache.touches(shape.digest, point, within: metres)
      if answer == false { return false }
      if answer == nil { unsettled.append(shape) }
    }
    return try unsettled.allSatisfy { try area($0).touches(point, within: metres) }
  }

  /// False if what is in memory shows that a point is further than `metres` from one of the shapes.
  func mayTouch(_ shapes: [Shape], _ point: Coordinate, within metres: Double) -> Bool {
    shapes.allSatisfy { installation.areaCache.touches($0.digest, point, within: metres) != false }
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
