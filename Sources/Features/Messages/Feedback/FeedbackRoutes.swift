import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum FeedbackRoutes {
  static let all = [
    Route("POST", "/v1/feedback", .anyone, handler: send),
    Route("GET", "/v1/feedback", .role(.admin), handler: list),
    Route("DELETE", "/v1/feedback/{id}", .role(.admin), handler: remove),
  ]

  private static let fromAddress = RateLimit("feedback", 30, per: 3600)

  private static func send(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["text", "contact", "details"])
    let feedback = try Feedback(
      text: body.required("text").string(limit: 4000),
      contact: body["contact"]?.string(limit: 254, mayBeEmpty: true).nonEmpty,
      details: body["details"]?.string(limit: 8000, mayBeEmpty: true).nonEmpty, time: request.now)
    try request.throttle.take(fromAddress, from: request.address)
    try await request.database.write(.bulk) { transaction in
      if try transaction.feedback.add(feedback) { try transaction.staffNotices.tellOfFeedback() }
    }
    return .noContent
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Feedback.ID.self)
    let found = try await request.database.read { try $0.feedback.list(before: page.before, limit: page.rowsToRead) }
    return try request.answer(page.answer(found, position: \.id, item: \.self))
  }

  private static func remove(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Feedback.self)
    try await request.database.write { try $0.feedback.remove(id) }
    return .noContent
  }
}
