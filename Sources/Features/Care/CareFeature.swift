import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Caretakers look after a patient, and are told when the patient leaves a safe zone, falls silent or calls for help.
package struct CareFeature: Feature {
  package static let migrations = [Migration.care, .careTies, .careIncidents, .careOpenAlarms]
  package static let settingKeys = ["geocoder_url", "retention.history_days"]

  private let geocoder: Geocoder
  private let frame: PageFrame
  /// Seconds for which a patient's fixes and closed incidents are kept.
  private let historyRetention: Double

  package init(_ settings: Settings) throws(Problem) {
    let days = try settings.root["retention"]?["history_days"]?.double(1...3650) ?? 90
    historyRetention = days * Seconds.day
    geocoder = try Geocoder(settings)
    frame = try PageFrame(settings.root)
  }

  package var pageFacts: JSON { ["geocoder": geocoder.isConfigured] }

  package var routes: [Route] {
    var routes = LinkRoutes.all
    routes += SOSRoutes.all + TestAlertRoutes.all
    routes += PatientRoutes.all
    routes += SafeZoneRoutes(geocoder: geocoder).all
    routes += BookmarkRoutes(geocoder: geocoder).all
    routes += TrackerRoutes.all + [.qrCode]
    routes += OutingRoutes.all
    routes += IncidentRoutes.all
    routes += SearchRoutes.all + SearchPage(frame: frame).routes
    routes += TeamRoutes.all
    return routes
  }

  package var timers: [TimerHandler] {
    [
      TimerHandler(.watch) { person, transaction in try transaction.watch.review(person) },
      TimerHandler(.careRepeat) { alert, transaction in try transaction.alarms.repeatUnacknowledged(alert) },
      TimerHandler(.careMail) { alert, transaction in try transaction.careAlerting.mailThoseMissed(by: alert) },
      TimerHandler(.careArea) { alert, transaction in try transaction.disasterRule.checkPatients(inAreaOf: alert) },
      TimerHandler(.sosReach) { alert, transaction in try transaction.sos.checkReach(of: alert) },
      TimerHandler(.caretaker) { person, transaction in try transaction.caretakerChecks.checkDevices(of: person) },
    ]
  }

  package var pruners: [Pruner] {
    let pruner = Pruner("patients' history") { transaction in
      let cutoff = transaction.now - historyRetention
      try transaction.searches.prune()
      return try transaction.history.prune(before: cutoff) || transaction.incidents.prune(before: cutoff)
    }
    return [pruner]
  }

  package var observers: [Observer] {
    [
      Observer(of: UsesWanted.self) { event, transaction in
        try transaction.careCircle.includes(event.person.id) ? ["care"] : []
      },
      Observer(of: CaretakersWanted.self) { event, transaction in
        try transaction.careCircle.caretakers(of: event.person)
      },
      Observer(of: CareRightWanted.self) { event, transaction in
        try transaction.careCircle.right(of: event.holder, over: event.person)
      },
      Observer(of: DependantAdded.self) { event, transaction in
        try transaction.pairing.link(patient: event.dependant, caretaker: event.caretaker)
      },
      Observer(of: HelpRequested.self) { event, transaction in
        let reporter = Reporter(person: event.person, device: nil, isConfirmed: event.isConfirmed)
        try transaction.sos.callCaretakers(by: reporter, saying: event.text, reporting: event.fix)
      },
      Observer(of: DeviceMoved.self) { event, transaction in
        guard let person = event.person ?? event.unconfirmedFor else { return }
        let reporter = Reporter(person: person, device: event.device, isConfirmed: event.person != nil)
        try transaction.fixRules.judge(event.fixes, from: reporter)
      },
      Observer(of: TieConfirmed.self) { event, transaction in
        try transaction.trackerList.confirm(event.device, of: event.person)
      },
      Observer(of: DeviceLeftPerson.self) { event, transaction in try transaction.trackerList.remove(event) },
      Observer(of: AccountReclaimed.self) { event, transaction in
        try transaction.staffing.leaveAllTeams(event.person, keepingLastPlace: true)
        for team in try transaction.teams.all(ofResident: event.person) {
          try transaction.staffing.discharge(event.person, from: team, by: event.person)
        }
        try transaction.pairing.endLinksOfFormerHolder(of: event.person)
      },
      Observer(of: AreaListed.self) { event, transaction in
        try transaction.disasterRule.scheduleCheck(of: event.alert)
      },
      Observer(of: AlertAcknowledged.self) { event, transaction in
        guard let person = event.respondent.person else { return }
        try transaction.incidentResponse.noteAcknowledgement(of: event.alert, by: person)
      },
      Observer(of: WarningsWanted.self) { _, transaction in try transaction.caretakerChecks.warnings() },
      Observer(of: ClockSetBack.self) { _, transaction in try transaction.patients.clampTimesToNow() },
      Observer(of: PersonExportWanted.self) { event, transaction in
        try CareExport.members(of: event.person, in: transaction)
      },
      Observer(of: PersonErasing.self) { event, transaction in
        try transaction.staffing.leaveAllTeams(event.person, keepingLastPlace: false)
        try transaction.pairing.endAllLinks(of: event.person)
      },
    ]
  }
}
