import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum IncidentRoutes {
  private typealias Action = @Sendable (Incident, inout Patient, _ by: Person.ID, AppTransaction) throws -> Void

  /// Bytes.
  static let noteLimit = 500
  private static let path = "/v1/people/{id}/incidents"

  static let all = [
    Route("GET", path, .careCircle, handler: list),
    Route("GET", path + "/{incident}", .careCircle, handler: read),
    Route("POST", path + "/{incident}/take", .careCircle, traits: [.watchful], handler: takeUp),
    Route("POST", path + "/{incident}/hand-back", .careCircle, traits: [.watchful], handler: handBack),
    Route("POST", path + "/{incident}/notes", .careCircle, handler: addNote),
    Route("POST", path + "/{incident}/found", .careCircle, traits: [.watchful]) { try await close($0, as: .found) },
    Route("POST", path + "/{incident}/false-alarm", .careCircle, traits: [.watchful]) {
      try await close($0, as: .falseAlarm)
    },
  ]

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Incident.ID.self)
    let answer = try await request.database.read { transaction in
      let patient = try request.subject(in: transaction).id
      let incidents = try transaction.incidents.list(of: patient, before: page.before, limit: page.rowsToRead)
      return try page.answer(incidents, position: \.id) {
        try IncidentAnswer($0, in: transaction, language: request.readersLanguage)
      }
    }
    return try request.answer(answer)
  }

  private static func read(_ request: RequestContext) async throws -> Response {
    let answer = try await request.database.read { transaction in
      try record(of: request.subject(in: transaction).id, for: request, in: transaction)
    }
    return try request.answer(answer)
  }

  private static func takeUp(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    return try await act(request) { incident, _, caretaker, transaction in
      try transaction.incidentResponse.takeUp(incident, by: caretaker)
    }
  }

  private static func handBack(_ request: RequestContext) async throws -> Response {
    let note = try await note(in: request)
    return try await act(request) { incident, patient, caretaker, transaction in
      try transaction.incidentResponse.handBack(incident, about: patient, by: caretaker, note: note)
    }
  }

  private static func close(_ request: RequestContext, as outcome: Incident.Outcome) async throws -> Response {
    let note = try await note(in: request)
    return try await act(request) { incident, patient, caretaker, transaction in
      try transaction.incidentResponse.close(incident, as: outcome, about: &patient, by: caretaker, note: note)
      try transaction.watch.review(&patient)
    }
  }

  /// A note can also be added afterwards.
  private static func addNote(_ request: RequestContext) async throws -> Response {
    let note = try await request.caretakersBody(["note"]).required("note").string(limit: noteLimit)
    return try await act(request, mayBeClosed: true) { incident, _, caretaker, transaction in
      try transaction.incidents.log(.note, in: incident.id, by: caretaker, note: note)
    }
  }

  private static func note(in request: RequestContext) async throws -> String? {
    let body = try await request.body(mayBeEmpty: true).only(["note"])
    return try body["note"]?.string(limit: noteLimit, mayBeEmpty: true).trimmed.nonEmpty
  }

  /// Runs a caretaker's action, and answers with the incident as it is afterwards.
  private static func act(_ request: RequestContext, mayBeClosed: Bool = false, _ action: @escaping Action) async throws
    -> Response
  {
    let caretaker = try request.signIn().person.id
    let answer = try await request.database.write(.urgent) { transaction in
      var patient = try request.patientAsCaretaker(in: transaction)
      let incident = try transaction.incidents.get(request.id(of: Incident.self, in: "incident"), of: patient.id)
      guard mayBeClosed || incident.closedAt == nil else {
        throw Problem.conflict("The incident is closed already.", code: "incident_closed")
      }
      try action(incident, &patient, caretaker, transaction)
      return try record(of: patient.id, for: request, in: transaction)
    }
    return try request.answer(answer)
  }

  private static func record(of patient: Person.ID, for request: RequestContext, in transaction: AppTransaction) throws
    -> Merged
  {
    let incident = try transaction.incidents.get(request.id(of: Incident.self, in: "incident"), of: patient)
    return try Merged(
      IncidentAnswer(incident, in: transaction, language: request.readersLanguage),
      IncidentRecord(incident, in: transaction))
  }
}
