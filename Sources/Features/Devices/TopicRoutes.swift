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

    init(_ topic: TopicSummary) {
      name = topic.name
      restricted = topic.isRestricted
      devices = topic.devices
    }
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Int.self)
    let topics = try await request.database.read(.bulk) {
      try $0.topics.list(in: request.caller.grant.scope, offset: page.after, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(counted: topics.map(TopicAnswer.init)))
  }

  private static func setRestricted(_ request: RequestContext) async throws -> Response {
    let names = try Topic.names(Field([request.parameters["name"]].json, at: "name"), mayBeEmpty: false)
    guard let name = names.first else { throw Problem.notFound("topic") }
    let isRestricted = try await request.body().only(["restricted"]).required("restricted").bool()
    let topic = try await request.database.write { transaction in
      try transaction.audit.record(
        "topic.restrict", subject: name, detail: ["restricted": isRestricted], by: request.principal)
      return try transaction.topics.setRestricted(isRestricted, topic: name)
    }
    return try request.answer(TopicAnswer(topic))
  }
}
