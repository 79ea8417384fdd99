import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that list topics, and restrict who can join one.
enum TopicRoutes {
  static let all = [
    Route("GET", "/v1/topics", .scoped(.publisher), handler: list),
    Route("PUT", "/v1/topics/{name}", .role(.admin), handler: setRestricted),
  ]

  private struct TopicAnswer: Encodable {
    let name: String
    let restricted: Bool
    let devices: Int
    let people: Coverage

    static func all(_ topics: [TopicSummary], inApps apps: [String]?, in transaction: AppTransaction) throws
      -> [TopicAnswer]
    {
      let coverage = try transaction.coverage.of(topics: topics.map(\.name), inApps: apps)
      return topics.map { topic in
        TopicAnswer(
          name: topic.name, restricted: topic.isRestricted, devices: topic.devices,
          people: coverage[topic.name] ?? .nobody)
      }
    }
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Int.self)
    let scope = request.caller.grant.scope
    let answers = try await request.database.read(.bulk) { transaction in
      let topics = try transaction.topics.list(in: scope, offset: page.after, limit: page.rowsToRead)
      return try TopicAnswer.all(topics, inApps: scope?.apps, in: transaction)
    }
    return try request.answer(page.answer(counted: answers))
  }

  static func topic(namedBy request: RequestContext) throws -> String {
    let names = try Topic.names(Field([request.parameters["name"]].json, at: "name"), mayBeEmpty: false)
    guard let name = names.first else { throw Problem.notFound("topic") }
    return name
  }

  private static func setRestricted(_ request: RequestContext) async throws -> Response {
    let name = try topic(namedBy: request)
    let isRestricted = try await request.body().only(["restricted"]).required("restricted").bool()
    let topic = try await request.database.write { transaction in
      try transaction.audit.record(
        "topic.restrict", subject: name, detail: ["restricted": isRestricted], by: request.principal)
      return try transaction.topics.setRestricted(isRestricted, topic: name)
    }
    let answer = try await request.database.read(.bulk) { try TopicAnswer.all([topic], inApps: nil, in: $0).first }
    return try request.answer(answer)
  }
}
