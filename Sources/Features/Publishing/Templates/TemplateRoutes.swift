import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes of saved alerts.
enum TemplateRoutes {
  static let all = [
    Route("GET", "/v1/templates", .scoped(.publisher), handler: list),
    Route("POST", "/v1/templates", .role(.publisher), handler: save),
    Route("POST", "/v1/templates/starters", .role(.publisher), handler: addStarters),
    Route("PUT", "/v1/templates/{id}", .role(.publisher), handler: replace),
    Route("DELETE", "/v1/templates/{id}", .role(.publisher), handler: remove),
  ]

  private static func list(_ request: RequestContext) async throws -> Response {
    let wereOffered = try await request.database.read(.urgent) { try $0.templates.wereStartersOffered() }
    if !wereOffered {
      try await request.database.write { try $0.templates.offerStartersOnce() }
    }
    let templates = try await request.database.read(.urgent) { try $0.templates.all() }
    return try request.answer(items: templates)
  }

  private static func addStarters(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    return try request.answer(items: await request.database.write { try $0.templates.addMissingStarters() })
  }

  private static func save(_ request: RequestContext) async throws -> Response {
    let (name, alert) = try await read(request)
    let template = try await request.database.write { try $0.templates.save(named: name, alert: alert) }
    return try request.answer(template, status: 201)
  }

  private static func replace(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: AlertTemplate.self)
    let (name, alert) = try await read(request)
    let template = AlertTemplate(id: id, name: name, alert: alert)
    try await request.database.write { try $0.templates.replace(template) }
    return try request.answer(template)
  }

  private static func read(_ request: RequestContext) async throws -> (name: String, alert: JSON) {
    let body = try await request.body().only(["name", "alert"])
    let name = try body.required("name").string(limit: 100).trimmed
    let alert = try body.required("alert")
    try checkPublishable(alert, for: request)
    return (name, alert.json)
  }

  /// A template must be a valid alert, except that it may leave the audience open.
  private static func checkPublishable(_ alert: Field, for request: RequestContext) throws(Problem) {
    var trial = alert.json
    if alert["audience"] == nil, trial.members != nil { trial["audience"] = ["everyone": true] }
    _ = try Draft(Field(trial, at: "alert"), in: request.installation, now: request.now)
  }

  private static func remove(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: AlertTemplate.self)
    try await request.database.write { try $0.templates.remove(id) }
    return .noContent
  }
}
