import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Where a patient is and has been, and when their caretakers are told.
enum PatientRoutes {
  private static let refreshLifetime = 5 * Seconds.minute

  static let all = [
    Route("GET", "/v1/care", .person, handler: overview),
    Route("GET", "/v1/people/{id}/readiness", .careCircle, handler: readiness),
    Route("DELETE", "/v1/people/{id}/trackers/{device}", .careCircle, handler: stopWatching),
    Route("GET", "/v1/people/{id}/care", .careCircle, handler: status),
    Route("PATCH", "/v1/people/{id}/care", .careCircle, handler: changeThresholds),
    Route("GET", "/v1/people/{id}/locations", .careCircle, handler: locations),
    Route("POST", "/v1/people/{id}/refresh", .careCircle, handler: refresh),
    Route("GET", "/v1/people/{id}/report", .careCircle, handler: report),
  ]

  private static func status(_ request: RequestContext) async throws -> Response {
    let answer = try await request.database.read { transaction in
      try PatientAnswer(request.patient(in: transaction, locking: false), for: request, in: transaction)
    }
    return try request.answer(answer)
  }

  /// Everyone whom the caller may see, with the worst trouble first.
  private static func overview(_ request: RequestContext) async throws -> Response {
    let caller = try request.signIn().person.id
    let answers = try await request.database.read { transaction in
      let patients = try transaction.careCircle.patients(of: caller).compactMap(transaction.patients.find)
      return try patients.map { try PatientAnswer($0, for: request, in: transaction) }
    }
    return try request.answer(items: answers.sorted { $0.comes(before: $1) })
  }

  private static func readiness(_ request: RequestContext) async throws -> Response {
    let answer = try await request.database.read { transaction in
      try ReadinessAnswer(request.patient(in: transaction, locking: false), in: transaction)
    }
    return try request.answer(answer)
  }

  /// For a spare watch in a drawer, whose silence means nothing.
  private static func stopWatching(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      let device = try transaction.devices.get(request.id(of: Device.self, in: "device"))
      guard device.presumedPerson == patient.id else { throw Problem.notFound("device") }
      try transaction.trackerList.forget(device.id, of: &patient)
      try request.tellOthers("tracker_set_aside", about: patient, in: transaction)
    }
    return .noContent
  }

  private static func changeThresholds(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(Threshold.allCases.map(\.rawValue) + ["reach"])
    let reach = try body["reach"].read(LadderStep.list)
    try request.installation.checkOffers(reach ?? [])
    let answer = try await request.database.write { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      try patient.state.thresholds.change(by: body)
      if body.json["reach"] != nil { patient.state.reach = reach }
      try transaction.watch.review(&patient)
      return try PatientAnswer(patient, for: request, in: transaction)
    }
    return try request.answer(answer)
  }

  private static func locations(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Instant.self, taking: ["from", "to"])
    // The second that `to` names belongs to the span.
    let end = try page.query["to"].map { try $0.instant() + 1 } ?? request.now + Seconds.minute
    let start = try page.query["from"]?.instant() ?? end - Seconds.day
    let entries = try await request.database.read { transaction in
      let person = try request.subject(in: transaction).id
      return try transaction.history.entries(
        of: person, from: start, before: min(end, page.before), limit: page.rowsToRead)
    }
    return try request.answer(page.answer(entries, position: \.key, item: \.fix))
  }

  /// Wakes the patient's app with a silent push, so that it sends a fix.
  private static func refresh(_ request: RequestContext) async throws -> Response {
    let alert = try await request.database.write { transaction in
      let patient = try request.patient(in: transaction, locking: true)
      var content = Content(Text(body: ""), kind: "refresh")
      content.apple.pushType = .background
      return try transaction.publishing.sendPersonalAlert(
        content, to: Audience(people: [patient.id]), priority: .high, lifetime: refreshLifetime)
    }
    return try request.answer(["devices": alert.revision.counts.targeted], status: 202)
  }

  private static func report(_ request: RequestContext) async throws -> Response {
    let query = try request.query("period", "date")
    let period = try query["period"]?.choice() ?? Report.Period.day
    let date = try query["date"].map(day)
    let report = try await request.database.read(.bulk) { transaction in
      let person = try request.subject(in: transaction)
      let day = date ?? person.timeZone.local(transaction.now).day
      return try Report(period, around: day, of: person, in: transaction)
    }
    return try request.answer(report)
  }

  private static func day(_ field: Field) throws -> Day {
    guard let day = field.json.string.flatMap(Day.init) else {
      throw field.refusal("must be a date, such as 2027-01-31.")
    }
    return day
  }
}
