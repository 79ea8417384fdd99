import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum GuideRoutes {
  private struct TopicAnswer: Encodable {
    let subject: String
    @Nullable var title: String?
  }

  private struct UploadAnswer: Encodable {
    let id: GuideFile.ID
    let type: String
  }

  static var all: [Route] {
    [
      Route("GET", "/v1/guides", .anyone, handler: listTopics),
      Route("GET", "/v1/guides/{subject}", .anyone, handler: show),
      Route("PUT", "/v1/guides/{subject}/{language}/{level}", .role(.publisher), handler: save),
      Route("DELETE", "/v1/guides/{subject}/{language}/{level}", .role(.publisher), handler: remove),
      Route("POST", "/v1/guide-media", .role(.publisher), handler: upload),
      Route("GET", "/v1/guide-media/{id}", .anyone, handler: download),
      Route("PUT", "/v1/devices/{id}/guide", .thatDevice(orManager: false), handler: optIn),
      Route("DELETE", "/v1/devices/{id}/guide", .thatDevice(orManager: false), handler: optOut),
    ]
  }

  private static func listTopics(_ request: RequestContext) async throws -> Response {
    let language = try request.language(in: request.query("language"))
    let topics = try await request.database.read { transaction in
      try transaction.guides.topics().map { subject in
        let guide = try transaction.guides.best(about: subject, language: language, level: .adult)
        return TopicAnswer(subject: subject, title: guide?.content.title)
      }
    }
    return try request.answer(items: topics).forAnyOrigin
  }

  private static func show(_ request: RequestContext) async throws -> Response {
    let query = try request.query("language", "level")
    let language = try request.language(in: query)
    let level = try query["level"]?.choice(GuideLevel.self) ?? .adult
    let subject = try subject(of: request)
    let guide = try await request.database.read { try $0.guides.best(about: subject, language: language, level: level) }
    guard let guide else { throw Problem.notFound("guide") }
    return try request.answer(guide).forAnyOrigin
  }

  private static func save(_ request: RequestContext) async throws -> Response {
    let draft = try await GuideDraft(request.body(), ids: request.ids)
    let subject = try subject(of: request)
    let edition = try edition(of: request)
    try await request.database.write { transaction in
      try transaction.guides.save(draft, about: subject, as: edition)
      try transaction.audit.record("guide.save", subject: subject, by: request.principal)
    }
    return .noContent
  }

  private static func remove(_ request: RequestContext) async throws -> Response {
    let subject = try subject(of: request)
    let edition = try edition(of: request)
    try await request.database.write { transaction in
      guard try transaction.guides.remove(edition, about: subject) else { throw Problem.notFound("guide") }
      try transaction.audit.record("guide.delete", subject: subject, by: request.principal)
    }
    return .noContent
  }

  private static func upload(_ request: RequestContext) async throws -> Response {
    let bytes = try await request.http.body.collect(limit: GuideFile.sizeLimit)
    guard let type = MediaType.of(bytes) ?? MediaType.ofRecording(bytes) else {
      throw Problem.invalid("The body must be a photo, a GIF, audio or video.")
    }
    let id = try await request.database.write(.bulk) { try $0.guideFiles.add(bytes, type: type) }
    return try request.answer(UploadAnswer(id: id, type: type), status: 201)
  }

  private static func download(_ request: RequestContext) async throws -> Response {
    try request.takeTurnForLargeFiles()
    let id = try request.id(of: GuideFile.self)
    let bytes = try await request.database.read(.bulk) { try $0.guideFiles.content(of: id) }
    return try request.media(bytes)
  }

  private static func optIn(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(mayBeEmpty: true).only(["level"])
    let level = try body["level"]?.choice(GuideLevel.self) ?? .adult
    let device = try request.id(of: Device.self)
    try await request.database.write { try $0.visitors.optIn(device, at: level) }
    return .noContent
  }

  private static func optOut(_ request: RequestContext) async throws -> Response {
    let device = try request.id(of: Device.self)
    try await request.database.write { try $0.visitors.optOut(device) }
    return .noContent
  }

  // MARK: Reading the path

  private static func path(of request: RequestContext) -> Field {
    Field(request.parameters.json, isTextual: true)
  }

  private static func subject(of request: RequestContext) throws -> String {
    let subject = try path(of: request).required("subject").string(limit: 60).lowercased()
    guard subject.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "-_".utf8.contains($0) }) else {
      throw Problem.invalid(
        "`subject` must be a place's id, or a topic of letters, digits and hyphens, such as first-aid.")
    }
    return subject
  }

  private static func edition(of request: RequestContext) throws -> GuideEdition {
    let path = path(of: request)
    return try GuideEdition(language: Language.tag(path.required("language")), level: path.required("level").choice())
  }
}
