import TocsinDatabase
import TocsinFeatureKit
import TocsinStore
import TocsinSupport

/// Exits, shelters and other places that people look for, the way to the nearest one, and guides about them.
package struct PlacesFeature: Feature {
  /// Seconds between two looks for kinds of place that have changed.
  private static let warmingInterval = 2

  package static let migrations: [Migration] = [.places, .placeSearch]

  private let indexes = PlaceIndexCache()

  package init(_ settings: Settings) {}

  package var routes: [Route] {
    let groups = [
      PlaceSearchRoutes(indexes: indexes).all, PlaceRoutes(indexes: indexes).all, GuideRoutes.all,
      [OfflineBundle.route],
    ]
    return Array(groups.joined())
  }

  package var observers: [Observer] {
    [
      Observer(of: DirectionsWanted.self) { wanted, transaction in
        try indexes.current(of: wanted.kind, in: transaction).first?.directions(in: wanted.languages)
      },
      Observer(of: DeviceMoved.self) { moved, transaction in
        guard let newest = moved.fixes.last else { return }
        try NearbyGuides(transaction: transaction, indexes: indexes).announce(to: moved.device, at: newest)
      },
    ]
  }

  package var pruners: [Pruner] {
    [
      Pruner("guides") { transaction in
        let mayBeMoreVisits = try transaction.visitors.pruneVisits()
        let mayBeMoreFiles = try transaction.guideFiles.pruneUnused()
        return mayBeMoreVisits || mayBeMoreFiles
      }
    ]
  }

  package func jobs(in server: ServerContext) -> [BackgroundJob] {
    [{ await keepIndexesWarm(from: server.database) }]
  }

  /// Reads changed kinds ahead of need, so that an alert does not wait for it. It runs until it is cancelled.
  private func keepIndexesWarm(from database: AppDatabase) async {
    while !Task.isCancelled {
      // Whoever needs an index that could not be read tries again, and gets the error.
      _ = try? await database.read(.bulk) { try indexes.current(of: nil, in: $0) }
      try? await Task.sleep(for: .seconds(Self.warmingInterval))
    }
  }
}
