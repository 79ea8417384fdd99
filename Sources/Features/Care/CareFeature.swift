import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Caretakers look after a patient, and are told when the patient leaves a safe zone, falls silent or calls for help.
package struct CareFeature: Feature {
  package static let migrations = [Migration.care, .careTies]
  package static let settingKeys = ["geocoder_url", "retention.history_days"]

  private let geocoder: Geocoder
  /// Seconds for which a patient's fixes are kept.
  private let historyRetention: Double

  package init(_ settings: Settings) throws(Problem) {
    let days = try settings.root["retention"]?["history_days"]?.double(1...3650) ?? 90
    historyRetention = days * Seconds.day
    geocoder = try Geocoder(settings)
  }

  package var pageFacts: JSON { ["geocoder": geocoder.isConfigured] }

  package var routes: [Route] {
    var routes = LinkRoutes.all
    routes += SOSRoutes.all
    routes += PatientRoutes.all
    routes += SafeZoneRoutes(geocoder: geocoder).all
    routes += BookmarkRoutes(geocoder: geocoder).all
    routes += TrackerRoutes.all
    return routes
  }

  package var timers: [TimerHandler] {
    [
      TimerHandler(.silence) { person, transaction in try transaction.silenceRule.raiseIfSilent(person) },
      TimerHandler(.careRepeat) { alert, transaction in try transaction.careAlerting.repeatUnacknowledged(alert) },
      TimerHandler(.careArea) { alert, transaction in try transaction.disasterRule.checkPatients(inAreaOf: alert) },
      TimerHandler(.sosReach) { alert, transaction in try transaction.sos.checkReach(of: alert) },
      TimerHandler(.caretaker) { person, transaction in try transaction.caretakerChecks.checkDevices(of: person) },
    ]
  }

  package var pruners: [Pruner] {
    let pruner = Pruner("patients' history") { transaction in
      try transaction.history.prune(before: transaction.now - historyRetention)
    }
    return [pruner]
  }

  package var observers: [Observer] {
    [
      Observer(of: CaretakersWanted.self) { event, transaction in
        try transaction.careLinks.caretakers(of: event.person)
      },
      Observer(of: DependantAdded.self) { event, transaction in
        try transaction.pairing.link(patient: event.dependant, caretaker: event.caretaker)
      },
      Observer(of: HelpRequested.self) { event, transaction in
        try transaction.sos.callCaretakers(
          of: event.person, saying: event.text, from: event.fix, isConfirmed: event.isConfirmed)
      },
      Observer(of: DeviceMoved.self) { event, transaction in
        if let person = event.person { try transaction.fixRules.judge(event.fixes, of: person) }
        if let person = event.unconfirmedFor { try transaction.unconfirmedFixRules.judge(event.fixes, of: person) }
      },
      Observer(of: TieConfirmed.self) { event, transaction in
        try transaction.unconfirmedFixRules.adopt(for: event.person)
      },
      Observer(of: AccountReclaimed.self) { event, transaction in
        try transaction.pairing.endLinksOfFormerHolder(of: event.person)
      },
      Observer(of: AreaListed.self) { event, transaction in
        try transaction.disasterRule.scheduleCheck(of: event.alert)
      },
      Observer(of: AlertAcknowledged.self) { event, transaction in
        guard let person = event.respondent.person else { return }
        try transaction.careAlerting.noteAcknowledgement(of: event.alert, by: person)
      },
      Observer(of: WarningsWanted.self) { _, transaction in try transaction.caretakerChecks.warnings() },
      Observer(of: ClockSetBack.self) { _, transaction in try transaction.patients.clampTimesToNow() },
      Observer(of: PersonExportWanted.self) { event, transaction in
        try CareExport.members(of: event.person, in: transaction)
      },
      Observer(of: PersonErasing.self) { event, transaction in try transaction.pairing.endAllLinks(of: event.person) },
    ]
  }
}
