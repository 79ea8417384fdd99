import TocsinAPNs
import TocsinAccounts
import TocsinCare
import TocsinCheckIn
import TocsinCompatibility
import TocsinDatabase
import TocsinDevices
import TocsinEmail
import TocsinFCM
import TocsinFeatureKit
import TocsinFeeds
import TocsinMessages
import TocsinPages
import TocsinPlaces
import TocsinProviderKit
import TocsinPublishing
import TocsinRoster
import TocsinRuns
import TocsinStore
import TocsinTelephone
import TocsinWebPush
import TocsinWebhook

/// The features and providers that a server is made of. Nothing else in the server or the core imports any of them.
package struct Plugins: Sendable {
  package static let standard = Plugins(
    features: [
      PublishingFeature.self,
      DevicesFeature.self,
      AccountsFeature.self,
      PagesFeature.self,
      CompatibilityFeature.self,
      CareFeature.self,
      CheckInFeature.self,
      FeedsFeature.self,
      MessagesFeature.self,
      PlacesFeature.self,
      RosterFeature.self,
      RunsFeature.self,
    ],
    providers: [
      APNsProvider.self,
      FCMProvider.self,
      WebPushProvider.self,
      EmailProvider.self,
      TelephoneProvider.self,
      WebhookProvider.self,
    ])

  package let features: [any Feature.Type]
  package let providers: [any Provider.Type]

  package init(features: [any Feature.Type], providers: [any Provider.Type]) {
    self.features = features
    self.providers = providers
  }

  var all: [any Plugin.Type] { features.map { $0 } + providers.map { $0 } }

  /// Those of the core and of all plug-ins, in the order of their numbers.
  package var migrations: [Migration] {
    let migrations = Migration.core + all.flatMap { $0.migrations }
    return migrations.sorted { $0.number < $1.number }
  }
}
