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
    if let area, area.hasExtent {
      return Placement(area: area, missingZones: [])
    }
    for scheme in zones {
      var areas: [Area] = []
      var missing: [ZoneName] = []
      for name in scheme where !ended.contains(name) {
        if let area = try loadedArea(for: name, in: store) {
          areas.append(area)
        } else {
          missing.append(name)
        }
      }
      if !areas.isEmpty { return Placement(area: Area(uniting: areas), missingZones: missing) }
    }
    return Placement(area: nil, missingZones: zones.first ?? [])
  }

  private func loadedArea(for name: ZoneName, in store: ZoneStore) throws -> Area? {
    let candidates = [isFireWeather ? name.asFireZone : nil, name, name.wholeCounty]
    for candidate in candidates.compactMap({ $0 }) {
      if let area = try store.area(of: candidate) { return area }
    }
    guard let prefix = name.prefixOfParts else { return nil }
    let parts = try store.areas(ofZonesStartingWith: prefix)
    return parts.isEmpty ? nil : Area(uniting: parts)
  }

  /// Gives a hazard that is a point beside a region's code a circle, since the whole region would be far too much.
  mutating func widenPoints(to radius: Double) {
    guard staysAtItsPoint, !zones.isEmpty, let points = area, !points.hasExtent else { return }
    area = Area(circles: points.circles.map { Circle($0.centre, radius: radius) })
  }

  /// Areas that only touch are two places, such as two districts that are cleared one after the other.
  func isInSamePlace(as other: HazardInfo) -> Bool {
    if let area, let otherArea = other.area {
      return area.stored == otherArea.stored || area.holdsMiddle(of: otherArea) || otherArea.holdsMiddle(of: area)
    }
    guard !zones.isEmpty, !other.zones.isEmpty else { return true }
    return !Set(zones.joined()).isDisjoint(with: other.zones.joined())
  }
}

extension Area {
  fileprivate var hasExtent: Bool { !polygons.isEmpty || circles.contains { $0.radius > 0 } }

  fileprivate func holdsMiddle(of other: Area) -> Bool { other.middle.map(contains) ?? false }
}
