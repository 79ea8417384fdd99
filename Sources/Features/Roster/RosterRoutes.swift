import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum RosterRoutes {
  static let all = [
    Route("POST", "/v1/people/import", .role(.admin), handler: importPeople),
    Route("GET", "/v1/rosters", .role(.admin), handler: list),
  ]

  private static func importPeople(_ request: RequestContext) async throws -> Response {
    let query = try request.query("source", "sync", "force", "dry_run", "columns")
    let source = try query.required("source").string(limit: 64).trimmed
    let named = try RosterColumns.named(in: query["columns"])
    let options = try RosterImport.Options(
      isDryRun: query["dry_run"]?.bool() ?? false, syncs: query["sync"]?.bool() ?? false,
      isForced: query["force"]?.bool() ?? false)

    let database = request.database
    let settings = request.server.settings
    let upload = try await database.write { try $0.rosterUploads.begin(for: source) }
    defer { Task { try? await database.write(.bulk) { try $0.rosterUploads.end(upload) } } }
    var job = RosterImport(upload, naming: named, region: settings.phoneRegion, into: database)
    while let chunk = try await request.http.body.next(limit: settings.limits.deviceImport) {
      try await job.read(chunk, isLast: false)
    }
    return try request.answer(await job.finish(options, by: request.principal))
  }

  private struct Overview: Encodable {
    let items: [RosterStore.Summary]
    @Nullable var next: String?
    let everyone: Coverage
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let overview = try await request.database.read(.bulk) { transaction in
      try Overview(items: transaction.rosters.all(), everyone: transaction.coverage.ofEveryone())
    }
    return try request.answer(overview)
  }
}
