import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// Alerts that ask "Are you safe?", and requests for help to the response team.
package struct CheckInFeature: Feature {
  package static let migrations: [Migration] = [.checkIns, .helpCalls, .checkInSearch, .checkInMarks]

  /// Seconds for which a closed request for help is kept.
  private let retention: Double

  package init(_ settings: Settings) throws(Problem) {
    retention = settings.retention.alerts
  }

  package var routes: [Route] { CheckInRoutes().all + RollCallRoutes().all + HelpRoutes().all }

  package var timers: [TimerHandler] {
    [
      TimerHandler(.checkInReminder) { alert, transaction in try transaction.rollCall.remindSilent(of: alert) },
      TimerHandler(.responderCall) { _, transaction in try transaction.responderCalls.callResponders() },
      TimerHandler(.reachCheck) { request, transaction in try transaction.senderUpdates.checkReach(of: request) },
      TimerHandler(.longWait) { request, transaction in try transaction.senderUpdates.reportLongWait(of: request) },
    ]
  }

  package var observers: [Observer] {
    [
      Observer(of: AlertPublished.self) { event, transaction in
        try transaction.rollCall.start(for: event.alert, by: event.principal)
      },
      Observer(of: AnsweredDevicesWanted.self) { event, transaction in
        try transaction.rollCall.answered(among: event.devices, to: event.alert)
      },
      Observer(of: AnsweredPeopleWanted.self) { event, transaction in
        try transaction.checkIns.people(
          answering: event.alert, among: event.people, since: event.since, orMarked: event.includesVouchedFor)
      },
      Observer(of: RollCallWanted.self) { event, transaction in
        guard try transaction.checkIns.isRollCall(event.alert) else { return nil }
        return try Headcount(of: event.alert, in: transaction).totals
      },
      Observer(of: UsesWanted.self) { _, transaction in
        try transaction.helpRequests.list(in: nil, after: .lowest, limit: 1).isEmpty ? [] : ["help"]
      },
      Observer(of: SafetyAnswered.self) { event, transaction in try transaction.rollCall.take(event) },
      Observer(of: PeopleMerging.self) { event, transaction in
        try transaction.checkIns.move(from: event.former, to: event.person)
        try transaction.helpRequests.move(from: event.former, to: event.person)
      },
      Observer(of: WarningsWanted.self) { _, transaction in try transaction.helpWarnings.all() },
      Observer(of: PersonExportWanted.self) { event, transaction in
        try CheckInExport.members(of: event.person, in: transaction)
      },
      Observer(of: PersonErasing.self) { event, transaction in try Self.erase(event.person, in: transaction) },
    ]
  }

  package var pruners: [Pruner] {
    [Pruner("requests for help") { try $0.helpRequests.prune(closedBefore: $0.now - retention) }]
  }

  /// What their devices sent before they were tied goes too.
  private static func erase(_ person: Person.ID, in transaction: AppTransaction) throws {
    var senders = try transaction.devices.all(of: person).map { Respondent.device($0.id) }
    senders.append(.person(person))
    try transaction.checkIns.removeAll(of: senders)
    try transaction.helpRequests.removeAll(of: senders)
  }
}
