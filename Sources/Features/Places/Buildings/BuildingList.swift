import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The site's buildings by name. The list is read again only when some place has changed.
final class BuildingList: Sendable {
  private struct Edition {
    let versions: [String]
    let buildings: [Building]
  }

  /// Of one answer.
  private static let mostListed = 500

  private let latest = Mutex<Edition?>(nil)

  var route: Route {
    let sharing = Sharing(.stored { _, transaction in try Self.versions(in: transaction) }, by: ["search"])
    return Route("GET", "/v1/buildings", .anyone, sharing: sharing) { [self] request in
      let search = try request.query("search")["search"]?.string(limit: 200, mayBeEmpty: true).folded ?? ""
      let buildings = try await request.database.read { try self.all(in: $0) }
      let found = buildings.filter { search.isEmpty || "\($0.name) \($0.site ?? "")".folded.contains(search) }
      return try request.answer(items: found.prefix(Self.mostListed).map(\.json)).forAnyOrigin
    }
  }

  func names(at points: [Coordinate?], in transaction: AppTransaction) throws -> [String?] {
    let buildings = try all(in: transaction)
    let centres = PointIndex(buildings.map(\.centre), reaches: buildings.map(\.reach))
    return points.map { point in
      guard let point else { return nil }
      var nearest: (name: String, distance: Double)?
      centres.visit(reaching: point, within: Building.nearness) { number in
        let distance = buildings[number].distance(from: point)
        if distance < nearest?.distance ?? Building.nearness { nearest = (buildings[number].name, distance) }
        return Building.nearness
      }
      return nearest?.name
    }
  }

  private func all(in transaction: AppTransaction) throws -> [Building] {
    let versions = try Self.versions(in: transaction)
    if let known = latest.withLock({ $0 }), known.versions == versions { return known.buildings }
    let buildings = try transaction.places.buildings()
    latest.withLock { $0 = Edition(versions: versions, buildings: buildings) }
    return buildings
  }

  private static func versions(in transaction: AppTransaction) throws -> [String] {
    try transaction.placeKinds.versions(of: nil).map(\.version)
  }
}
