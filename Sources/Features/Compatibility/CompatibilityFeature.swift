import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinSupport

/// The routes of the servers that people move from and of the tools that they have, so that those go on working.
package struct CompatibilityFeature: Feature {
  package static let migrations = [Migration.alertGroups]

  private let policy: RegistrationPolicy

  package init(_ settings: Settings) throws(Problem) {
    policy = try RegistrationPolicy(settings)
  }

  package var routes: [Route] {
    [GorushRoute.route, AlertmanagerRoute.route] + NtfyRoutes.all + LegacyRoutes(policy: policy).all
  }
}

extension Platform {
  static let google = Platform(rawValue: "fcm")
}
