import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that give topics titles in the readers' languages.
struct TopicTitleRoutes: Sendable {
  /// The topics that the web app offers to anyone.
  private let offered: [String]

  init(_ settings: Settings) throws(Problem) {
    offered = try PageFrame(settings.root).topics
  }

  var all: [Route] {
    [
      Route("GET", "/v1/topic-titles", .anyone, handler: list),
      Route("PUT", "/v1/topics/{name}/titles", .role(.admin), handler: set),
    ]
  }

  private func list(_ request: RequestContext) async throws -> Response {
    _ = try request.query()
    let isStaff = request.caller.has(.publisher) || request.caller.has(.responder)
    let ownTopics = request.caller.grant.scope.map { $0.topics ?? [] }
    let titles = try await request.database.read { try $0.topicTitles.all() }
    let shown = titles.filter { topic, _ in offered.contains(topic) || (isStaff && ownTopics?.contains(topic) != false)
    }
    let items: [JSON] = shown.sorted { $0.key < $1.key }.map { ["name": $0.key, "titles": $0.value] }
    return try request.answer(items: items)
  }

  private func set(_ request: RequestContext) async throws -> Response {
    let name = try TopicRoutes.topic(namedBy: request)
    var given = TopicTitleStore.Titles()
    for (language, entry) in try await request.body().entries(limit: 50) {
      guard let tag = Language.tag(language) else {
        throw entry.refusal("must be named by a language tag, such as es.")
      }
      given[tag] = try entry.string(limit: 200).trimmed
    }
    try await request.database.write { [given] transaction in
      try transaction.topicTitles.set(given, of: name)
      try transaction.audit.record("topic.name", subject: name, by: request.principal)
    }
    return .noContent
  }
}
