import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The ordinary ways of being outside: an outing with a caretaker, and a regular journey.
enum OutingRoutes {
  private static let longestOutingDays = 14
  private static let longestJourneyHours = 6
  /// Bytes.
  private static let nameLimit = 100
  private static let noteLimit = 200

  static let all = [
    Route("POST", "/v1/people/{id}/outings", .careCircle, traits: [.watchful], handler: start),
    Route("DELETE", "/v1/people/{id}/outings", .careCircle, traits: [.watchful], handler: end),
    Route("GET", "/v1/people/{id}/journeys", .careCircle, handler: listJourneys),
    Route("POST", "/v1/people/{id}/journeys", .careCircle, handler: addJourney),
    Route("DELETE", "/v1/people/{id}/journeys/{journey}", .careCircle, handler: removeJourney),
  ]

  /// It takes the place of the outing before. Whoever says that a missing patient is with them has found them.
  private static func start(_ request: RequestContext) async throws -> Response {
    let body = try await request.caretakersBody(["until", "note"])
    let until = try body.required("until").instant(within: longestOutingDays, of: request.now)
    let note = try body["note"]?.string(limit: noteLimit, mayBeEmpty: true).trimmed.nonEmpty
    let caretaker = try request.signIn().person.id
    let answer = try await request.database.write(.urgent) { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      if let incident = try transaction.incidents.open(.zoneExit, of: patient.id) {
        try transaction.incidentResponse.close(incident, as: .found, about: &patient, by: caretaker, note: note)
      }
      let since = transaction.now
      patient.state.outing = Outing(reason: .planned, caretaker: caretaker, since: since, until: until, note: note)
      let values = ["time": patient.clockTime(of: until, now: since), "text": note.map { "“\($0)”" } ?? ""]
      try transaction.careAlerting.tell(CareNews(.outing, .normal, values), about: patient, doneBy: caretaker)
      try transaction.watch.review(&patient)
      return try OutingAnswer(patient.state.outing, in: transaction)
    }
    return try request.answer(answer, status: 201)
  }

  /// A patient who is outside at that moment raises an alarm.
  private static func end(_ request: RequestContext) async throws -> Response {
    let caretaker = try request.signIn().person.id
    try await request.database.write(.urgent) { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      guard patient.state.outing?.covers(transaction.now) == true else { return }
      patient.state.outing?.until = transaction.now
      let news = CareNews(.outing, .normal, phrase: "outing_ended")
      try transaction.careAlerting.tell(news, about: patient, doneBy: caretaker)
      try transaction.watch.review(&patient)
    }
    return .noContent
  }

  private static func listJourneys(_ request: RequestContext) async throws -> Response {
    try request.answer(items: await request.database.read { try $0.journeys.all(of: request.subject(in: $0).id) })
  }

  private static func addJourney(_ request: RequestContext) async throws -> Response {
    let body = try await request.caretakersBody(["name", "zone", "hours"])
    let name = try body.required("name").string(limit: nameLimit).trimmed
    let zoneField = try body.required("zone")
    let zone = request.ids.parse(try zoneField.string(limit: 100), as: SafeZone.self)
    let hours = try Hours(body.required("hours"))
    guard hours.minutes <= longestJourneyHours * 60 else {
      throw try body.required("hours").refusal("may span \(longestJourneyHours) hours, since no exit is told in them.")
    }
    let journey = try await request.database.write { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      guard let zone, try transaction.safeZones.all(of: patient.id).contains(where: { $0.id == zone }) else {
        throw zoneField.refusal("must be the id of one of this person's safe zones.")
      }
      // What was due so far is settled first, so that the new journey is not found missed in the past.
      try transaction.watch.review(&patient)
      var journey = Journey(name: name, zone: zone, hours: hours)
      journey.id = try transaction.journeys.add(journey, for: patient.id)
      try request.tellOthers("journey_added", ["journey": name], about: patient, in: transaction)
      try transaction.watch.review(&patient)
      return journey
    }
    return try request.answer(journey, status: 201)
  }

  private static func removeJourney(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      let id = try request.id(of: Journey.self, in: "journey")
      guard let journey = try transaction.journeys.all(of: patient.id).first(where: { $0.id == id }) else {
        throw Problem.notFound("journey")
      }
      try transaction.journeys.remove(id)
      try request.tellOthers("journey_removed", ["journey": journey.name], about: patient, in: transaction)
      try transaction.watch.review(&patient)
    }
    return .noContent
  }
}

extension Field {
  /// A time that lies ahead, by up to so many days.
  func instant(within days: Int, of now: Instant) throws(Problem) -> Instant {
    let time = try instant()
    guard now < time, time <= now + Double(days) * Seconds.day else {
      throw refusal("must lie ahead, by up to \(days) days. It is \(now) now.")
    }
    return time
  }
}
