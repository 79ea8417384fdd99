import TocsinFeatureKit
import TocsinModel
import TocsinSupport

/// The routes of the servers that people move from, so that their programs and apps go on working.
package struct CompatibilityFeature: Feature {
  private let policy: RegistrationPolicy

  package init(_ settings: Settings) throws(Problem) {
    policy = try RegistrationPolicy(settings)
  }

  package var routes: [Route] { [GorushRoute.route] + LegacyRoutes(policy: policy).all }
}

/// The platforms that those servers know.
extension Platform {
  static let apple = Platform(rawValue: "apns")
  static let google = Platform(rawValue: "fcm")
}
