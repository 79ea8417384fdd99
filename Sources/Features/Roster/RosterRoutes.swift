import TocsinFeatureKit
import TocsinFiles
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
    let query = try request.query("source", "sync", "force", "dry_run", "columns", "charset", "layer")
    let source = try query.required("source").string(limit: 64).trimmed
    let named = try RosterColumns.named(in: query["columns"])
    let options = try RosterImport.Options(
      isDryRun: query["dry_run"]?.bool() ?? false, syncs: query["sync"]?.bool() ?? false,
      isForced: query["force"]?.bool() ?? false)

    let database = request.database
    let settings = request.server.settings
    var file = try await TableUpload(request, options: FileOptions(query))
    let topicSpellings = try await database.read(.bulk) { try TopicSpellings(in: $0) }
    let upload = try await database.write { try $0.rosterUploads.begin(for: source) }
    defer { Task { try? await database.write(.bulk) { try $0.rosterUploads.end(upload) } } }
    let layout = RosterImport.Layout(named: named, charset: file.charset, region: settings.phoneRegion)
    var job = RosterImport(upload, layout: layout, topicSpellings: topicSpellings, into: database)
    do {
      while let chunk = try await file.next() { try await job.read(chunk, isLast: false) }
      var report = try await job.finish(options, by: request.principal)
      report.add(file.reading(by: job.reader))
      return try request.answer(report)
    } catch {
      throw file.reading.explaining(error)
    }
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
