import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// How caretakers prepare, start and end a search.
enum SearchRoutes {
  private struct SearchAnswer: Encodable {
    let id: Search.ID
    /// Only its maker gets it, so that a caretaker who leaves takes no working link along.
    @Nullable var url: String?
    let madeBy: String
    let createdAt: Instant
    let expiresAt: Instant

    init(_ search: Search, for request: RequestContext, in transaction: AppTransaction) throws {
      id = search.id
      madeBy = try transaction.people.get(search.maker).name
      createdAt = search.createdAt
      expiresAt = search.expiresAt
      url = search.maker == request.caller.person ? transaction.installation.url + search.path : nil
    }
  }

  private static let usualLength = Seconds.day
  private static let longestDays = 7
  /// Bytes.
  private static let textLimit = 2000
  private static let phoneLimit = 40

  static let all = [
    Route("GET", "/v1/people/{id}/searches", .careCircle, handler: list),
    Route("POST", "/v1/people/{id}/searches", .careCircle, traits: [.watchful], handler: start),
    Route("DELETE", "/v1/people/{id}/searches/{search}", .careCircle, handler: end),
    Route("GET", "/v1/people/{id}/description", .careCircle, handler: description),
    Route("PATCH", "/v1/people/{id}/description", .careCircle, handler: describe),
    Route("GET", "/v1/people/{id}/description/photo", .careCircle) { request in
      try request.media(await request.database.read { try $0.descriptions.photo(of: request.subject(in: $0).id) })
    },
  ]

  private static func list(_ request: RequestContext) async throws -> Response {
    let items = try await request.database.read { transaction in
      let searches = try transaction.searches.all(of: request.subject(in: transaction).id)
      return try searches.map { try SearchAnswer($0, for: request, in: transaction) }
    }
    return try request.answer(items: items)
  }

  /// A patient with an account is told too, since strangers can now see where they are.
  private static func start(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(mayBeEmpty: true).only(["until"])
    let until = try body["until"]?.instant(within: longestDays, of: request.now) ?? request.now + usualLength
    let maker = try request.signIn().person
    let answer = try await request.database.write(.urgent) { transaction in
      let patient = try request.patientAsCaretaker(in: transaction)
      let search = try transaction.searches.add(of: patient.id, by: maker.id, until: until)
      try log(.searchStarted, about: patient, by: maker.id, in: transaction)
      let news = CareNews(.search, .normal, ["caretaker": maker.name])
      let others = try transaction.careAlerting.audience(for: patient).filter { $0 != maker.id }
      try transaction.careAlerting.tell(
        news, about: patient, to: patient.person.isDependant ? others : others + [patient.id])
      return try SearchAnswer(search, for: request, in: transaction)
    }
    return try request.answer(answer, status: 201)
  }

  private static func end(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      let patient = try request.patientAsCaretaker(in: transaction)
      try transaction.searches.remove(request.id(of: Search.self, in: "search"), of: patient.id)
      try log(.searchEnded, about: patient, by: request.signIn().person.id, in: transaction)
    }
    return .noContent
  }

  private static func log(
    _ event: IncidentEntry.Event, about patient: Patient, by person: Person.ID, in transaction: AppTransaction
  )
    throws
  {
    for incident in try transaction.incidents.open(of: patient.id) {
      try transaction.incidents.log(event, in: incident.id, by: person)
    }
  }

  private static func description(_ request: RequestContext) async throws -> Response {
    try request.answer(await request.database.read { try $0.descriptions.get(of: request.subject(in: $0).id) })
  }

  /// A null or an empty text takes a part away.
  private static func describe(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["text", "phone", "contact_phone", "photo"])
    func change<Value>(_ name: String, _ read: (Field) throws -> Value?) throws -> Change<Value> {
      body.json[name] == nil ? .keep : .set(try body[name].flatMap(read))
    }
    let text = try change("text") { try $0.string(limit: textLimit, mayBeEmpty: true).trimmed.nonEmpty }
    let phone = try change("phone", number)
    let contactPhone = try change("contact_phone", number)
    let photo = try change("photo", Photo.bytes)
    let answer = try await request.database.write { transaction in
      let patient = try request.patientAsCaretaker(in: transaction).id
      var description = try transaction.descriptions.get(of: patient)
      description.text = text.applied(to: description.text)
      description.phone = phone.applied(to: description.phone)
      description.contactPhone = contactPhone.applied(to: description.contactPhone)
      try transaction.descriptions.save(description, photo: photo, of: patient)
      return try transaction.descriptions.get(of: patient)
    }
    return try request.answer(answer)
  }

  /// It is kept as it is written, since only people dial it.
  private static func number(_ field: Field) throws -> String? {
    guard let written = try field.string(limit: phoneLimit, mayBeEmpty: true).trimmed.nonEmpty else { return nil }
    guard written.wholeMatch(of: /\+?[0-9 ().\/-]*[0-9][0-9 ().\/-]*/) != nil else {
      throw field.refusal("must be a telephone number.")
    }
    return written
  }
}
