import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// What publishers do with alerts: send, correct, approve and end them, see what became of them, and save them as
/// templates. Recipients acknowledge here, and anyone can read the public ones.
package struct PublishingFeature: Feature {
  package static let migrations = [Migration.reports]
  package static let settingKeys = ["retention.report_days"]

  private static let sevenYearsInDays = 2557.0

  private let reports = PeopleReports()
  private let receipts = ReceiptDesk()
  /// Seconds.
  private let reportRetention: Double

  package init(_ settings: Settings) throws(Problem) {
    let days = try settings.root["retention"]?["report_days"]?.double(0...36500) ?? Self.sevenYearsInDays
    reportRetention = days * 86400
  }

  package var routes: [Route] {
    let groups = [
      PublishingRoutes.all, ReadingRoutes(reports: reports).all, IncidentRoutes(reports: reports).all,
      DeliveryRoutes.all, TemplateRoutes.all, AnswerPage.routes,
    ]
    return groups.flatMap { $0 } + [AlertExport.route, RecipientList(reports: reports).route, receipts.route]
  }

  package var timers: [TimerHandler] {
    [TimerHandler(.expiryWarning) { alert, transaction in try transaction.expiryWarnings.warn(of: alert) }]
  }

  package var observers: [Observer] {
    [
      Observer(of: AlertPublished.self) { event, transaction in
        if !event.alert.isPersonal { try transaction.reports.expect(for: event.alert.revision) }
      },
      Observer(of: RecipientsListed.self) { event, transaction in
        guard event.isFirst, !event.revision.scope.isRepeat else { return }
        if event.revision.number > 1 { try transaction.reports.expect(for: event.revision) }
        try transaction.expiryWarnings.follow(event.revision)
      },
      Observer(of: AlertsToKeepWanted.self) { event, transaction in try transaction.reports.open(among: event.alerts) },
      Observer(of: UsesWanted.self) { _, transaction in try transaction.reports.hasAnySent() ? ["alerts"] : [] },
    ]
  }

  package var pruners: [Pruner] {
    [Pruner("reports") { try $0.reports.prune(endedBefore: $0.now - reportRetention) }]
  }

  package func jobs(in server: ServerContext) -> [BackgroundJob] {
    [{ await ReportFiling(server: server).run() }]
  }
}
