import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// What anyone with a search's link sees: who is looked for, and where they are now. It has no history, and no zone.
struct SearchPage: Sendable {
  private struct Answer: Encodable, Sendable {
    let name: String
    @Nullable var fix: Fix?
    @Nullable var description: String?
    @Nullable var contactPhone: String?
    let hasPhoto: Bool
    let expiresAt: Instant
  }

  private static let labels = ["last_seen", "no_position", "directions", "call", "emergency", "print", "scan", "help"]

  let frame: PageFrame

  var routes: [Route] {
    [
      Route("GET", "/search/{secret}", .newcomer) { Self.unlisted(try await show($0)) },
      Route("GET", "/search/{secret}/photo", .newcomer) { request in
        let photo = try await request.database.read { transaction in
          try Self.search(of: request, in: transaction).flatMap { try transaction.descriptions.photo(of: $0.patient) }
        }
        return Self.unlisted(try request.media(photo))
      },
    ]
  }

  private static func search(of request: RequestContext, in transaction: AppTransaction) throws -> Search? {
    guard let secret = request.parameters["secret"], secret.allSatisfy(\.isHexDigit) else { return nil }
    return try transaction.searches.find(secret: secret.lowercased())
  }

  private static func unlisted(_ response: Response) -> Response {
    var response = response
    response.headers.add("cache-control", "no-store")
    response.headers.add("x-robots-tag", "noindex")
    return response
  }

  private func show(_ request: RequestContext) async throws -> Response {
    let found = try await request.database.read { transaction -> (answer: Answer, seenAt: String?)? in
      guard let search = try Self.search(of: request, in: transaction),
        let patient = try transaction.patients.find(search.patient)
      else { return nil }
      let description = try transaction.descriptions.get(of: patient.id)
      let fix = patient.state.trackers.leading?.zones.likeliest
      let answer = Answer(
        name: patient.person.name, fix: fix.map { Fix($0.position, accuracy: $0.accuracy, time: $0.time) },
        description: description.text, contactPhone: description.contactPhone, hasPhoto: description.hasPhoto,
        expiresAt: search.expiresAt)
      return (answer, fix.map { patient.clockTime(of: $0.time, now: transaction.now) })
    }
    guard request.http.headers["accept"]?.contains("application/json") == true else {
      return try page(of: found?.answer, seenAt: found?.seenAt, for: request)
    }
    guard let found else { throw Problem.notFound("search") }
    return try request.answer(found.answer)
  }

  /// - Parameter answer: Nil for a search that has ended.
  private func page(of answer: Answer?, seenAt: String?, for request: RequestContext) throws -> Response {
    let language = request.browserLanguage
    func phrase(_ key: String, _ values: [String: String] = [:]) -> String {
      PhraseBook.care.fill("search.\(key)", in: language, values)
    }
    guard let answer else {
      let values: JSON = ["title": phrase("ended"), "thanks": phrase("thanks")]
      return try frame.page("search", status: 404, script: "public/search.js", in: language, values, for: request)
    }
    let link = request.installation.url + request.http.path
    var values: JSON = [
      "title": phrase("title", ["name": answer.name]), "isOpen": true, "person": answer.name, "path": request.http.path,
      "link": link, "code": QRCode.imageURL(of: link), "description": answer.description, "hasPhoto": answer.hasPhoto,
      "phone": answer.contactPhone, "emergencyNumber": request.installation.options.emergencyNumber,
    ]
    for key in Self.labels { values[key] = phrase(key).json }
    if answer.contactPhone == nil { values["help"] = phrase("help_emergency").json }
    if let fix = answer.fix {
      let place = "\(Self.rounded(fix.position.lat)), \(Self.rounded(fix.position.lon))"
      let facts = ["time": seenAt ?? "", "place": place, "metres": "\(Int(fix.accuracy.rounded(.up)))"]
      values["fix"] = [
        "words": phrase(fix.accuracy > 0 ? "position" : "position_unmeasured", facts),
        "route": fix.position.walkingDirections,
      ]
    }
    return try frame.page("search", script: "public/search.js", in: language, values, for: request)
  }

  /// To about a metre.
  private static func rounded(_ degrees: Double) -> Double { (degrees * 1e5).rounded() / 1e5 }
}
