import TocsinGeo
import TocsinModel
import TocsinStore

extension HazardInfo {
  struct Placement {
    let area: Area?
    /// The zones that the hazard names and that are not loaded.
    let missingZones: [ZoneName]
  }

  /// The hazard's own area, or else the zones of its first scheme that has any loaded.
  func placement(in store: ZoneStore, without ended: Set<ZoneName> = []) throws -> Placement {
    if let area, !area.polygons.isEmpty || area.circles.contains(where: { $0.radius > 0 }) {
      return Placement(area: area, missingZones: [])
    }
    for scheme in zones {
      var areas: [Area] = []
      var missing: [ZoneName] = []
      for name in scheme where !ended.contains(name) {
        if let area = try store.area(of: name) {
          areas.append(area)
        } else {
          missing.append(name)
        }
      }
      if !areas.isEmpty { return Placement(area: Area(uniting: areas), missingZones: missing) }
    }
    return Placement(area: nil, missingZones: zones.first ?? [])
  }
}
