import TocsinDatabase
import TocsinFeatureKit
import TocsinStore
import TocsinSupport

/// People with their sign-ins and their devices, API keys, and the reading of the audit log.
package struct AccountsFeature: Feature {
  package static let migrations = [Migration.secondFactors]
  package static let settingKeys = AccountSettings.keys + Directory.settingKeys + Issuer.settingKeys

  let settings: AccountSettings

  package init(_ settings: Settings) throws(Problem) {
    self.settings = try AccountSettings(settings)
  }

  package var routes: [Route] {
    let groups = [
      PersonRoutes(settings: settings).all, PersonalDataRoutes().all, SessionRoutes(settings: settings).all,
      OpenIDRoutes(settings: settings).all, RecoveryRoutes().all, OwnershipRoutes().all, KeyRoutes().all,
      AuditRoutes().all, ExternalPersonRoutes().all, SecondFactorRoutes(issuer: settings.siteName).all,
    ]
    return Array(groups.joined())
  }

  package var observers: [Observer] {
    [Observer(of: WarningsWanted.self) { _, transaction in try AccountWarnings(transaction: transaction).all() }]
  }

  package var pruners: [Pruner] {
    let sessions = Pruner("sessions") { transaction in
      try transaction.tickets.prune()
      return try transaction.sessions.prune()
    }
    return [sessions]
  }
}
