import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Takes ntfy's publishing, which many tools speak.
enum NtfyRoutes {
  static let all = [
    Route("POST", "/", .scoped(.publisher), traits: [.publishing, .basicPassword], handler: publishJSON),
    Route("POST", "/ntfy/{topic}", .scoped(.publisher), traits: [.publishing, .basicPassword], handler: publishText),
    Route("PUT", "/ntfy/{topic}", .scoped(.publisher), traits: [.publishing, .basicPassword], handler: publishText),
  ]

  /// ntfy's answer, and what Tocsin adds.
  private struct Answer: Encodable {
    let id: Alert.ID
    let time: Int64
    let expires: Int64
    let event = "message"
    let topic: String
    let title: String?
    let message: String
    let priority: Int
    /// Whether it waits for a second person.
    let held: Bool
  }

  private static func publishJSON(_ request: RequestContext) async throws -> Response {
    let body = try await request.body()
    let message = try NtfyMessage(json: body.json, query: request.http.query(), headers: request.http.headers)
    return try await publish(message, for: request)
  }

  private static func publishText(_ request: RequestContext) async throws -> Response {
    let body = try await request.http.body.collect(limit: Text.bodyLimit)
    let message = try NtfyMessage(
      topic: request.parameters["topic"] ?? "", body: body, query: request.http.query(), headers: request.http.headers)
    return try await publish(message, for: request)
  }

  private static func publish(_ message: NtfyMessage, for request: RequestContext) async throws -> Response {
    let draft = try Draft(Field(message.alert), in: request.installation, now: request.now)
    try request.admit(draft)
    let alert = try await request.database.write(draft.priority.urgency) { transaction in
      try transaction.publishing.publish(draft, by: request.principal)
    }
    let answer = Answer(
      id: alert.id, time: alert.createdAt.seconds, expires: alert.revision.expiresAt.seconds, topic: message.topic,
      title: message.title, message: message.text, priority: message.priority, held: alert.isHeld)
    return try request.answer(answer)
  }
}
