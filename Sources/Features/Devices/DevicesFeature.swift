import TocsinDatabase
import TocsinFeatureKit
import TocsinSupport

/// Devices: how they register, say where they are and read their alerts, their topics, and moving them in bulk.
package struct DevicesFeature: Feature {
  package static let migrations = [Migration.topicTitles]
  package static let settingKeys = RegistrationPolicy.settingKeys

  private let policy: RegistrationPolicy
  private let topicTitles: TopicTitleRoutes

  package init(_ settings: Settings) throws(Problem) {
    policy = try RegistrationPolicy(settings)
    topicTitles = try TopicTitleRoutes(settings)
  }

  package var routes: [Route] {
    let single = [RegistrationRoute(policy: policy).route, DeviceImport.route, DeviceExport.route]
    let groups = [single, DeviceRoutes.all, PositionRoutes.all, HistoryRoutes.all, TopicRoutes.all, topicTitles.all]
    return groups.flatMap { $0 }
  }
}
