import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinStore
import TocsinSupport

/// Exits, shelters and other places that people look for, the way to the nearest one, and guides about them.
package struct PlacesFeature: Feature {
  /// The time between two looks for kinds of place that have changed.
  private static let restingInterval = Duration.seconds(1)
  /// The same while places keep changing, as in an import. An alert reads what has changed since the last look.
  private static let busyInterval = Duration.milliseconds(250)

  package static let migrations: [Migration] = [.places, .placeSearch, .placeChanges]
  package static let settingKeys = ["router_url"]

  private let indexes = PlaceIndexCache()
  private let buildings = BuildingList()
  private let router: WalkingRouter

  package init(_ settings: Settings) throws(Problem) {
    router = try WalkingRouter(settings)
  }

  package var pageFacts: JSON { ["router": router.isConfigured] }

  package var routes: [Route] {
    let groups = [
      [router.route], PlaceSearchRoutes(indexes: indexes).all, PlaceRoutes(indexes: indexes).all, GuideRoutes.all,
      [OfflineBundle.route, buildings.route],
    ]
    return Array(groups.joined())
  }

  package var observers: [Observer] {
    [
      Observer(of: DirectionsWanted.self) { wanted, transaction in
        try indexes.current(of: wanted.kind, in: transaction).first?.directions(in: wanted.languages)
      },
      Observer(of: BuildingsWanted.self) { wanted, transaction in
        try buildings.names(at: wanted.points, in: transaction)
      },
      Observer(of: UsesWanted.self) { _, transaction in
        try transaction.placeKinds.versions(of: nil).isEmpty ? [] : ["places"]
      },
      Observer(of: DeviceChangedHands.self) { event, transaction in try transaction.visitors.optOut(event.device) },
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

  /// Builds the indexes ahead of need, so that an alert does not wait for it. It runs until it is cancelled.
  private func keepIndexesWarm(from database: AppDatabase) async {
    while !Task.isCancelled {
      // Whoever needs an index that could not be read tries again, and gets the error.
      let hadChanged = try? await database.read(.bulk) { try indexes.settle(in: $0) }
      try? await Task.sleep(for: hadChanged == true ? Self.busyInterval : Self.restingInterval)
    }
  }
}
