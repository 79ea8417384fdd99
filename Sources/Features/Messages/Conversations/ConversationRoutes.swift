import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum ConversationRoutes {
  /// Bytes of a body, with room for the largest attachment in base64.
  private static let bodyLimit = NewMessage.Attachment.sizeLimit * 3 / 2

  static let all = [
    Route("POST", "/v1/conversations", .person, handler: start),
    Route("GET", "/v1/conversations", .person, handler: list),
    Route("DELETE", "/v1/conversations/{id}", .person, handler: delete),
    Route("POST", "/v1/conversations/{id}/messages", .person, handler: reply),
    Route("GET", "/v1/conversations/{id}/messages", .person, handler: listMessages),
    Route("PUT", "/v1/conversations/{id}/read-marker", .person, handler: markRead),
    Route("GET", "/v1/messages/{id}/attachment", .person, handler: attachment),
  ]

  private static func start(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(limit: bodyLimit).only(NewMessage.fields + ["to", "subject"])
    let sender = try request.signIn().person
    let message = try NewMessage(body, now: request.now)
    let subject = try body["subject"]?.string(limit: 200, mayBeEmpty: true).nonEmpty
    try request.throttle.take(.personLookup, for: "\(sender.id)", from: request.address)
    let id = try await request.database.write { transaction in
      let recipient = try transaction.people.get(named: body.required("to"))
      let id = try transaction.conversations.start(between: [sender.id, recipient.id], subject: subject)
      try transaction.messaging.send(message, from: sender, in: id)
      return id
    }
    return try request.answer(["id": id], status: 201)
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Message.ID.self)
    let person = try request.signIn().person.id
    let found = try await request.database.read { transaction in
      try transaction.conversations.list(of: person, before: page.before, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(found, position: \.lastMessage, item: \.self))
  }

  private static func delete(_ request: RequestContext) async throws -> Response {
    let conversation = try request.id(of: Conversation.self)
    let person = try request.signIn().person.id
    try await request.database.write { try $0.messaging.delete(conversation, for: person) }
    return .noContent
  }

  private static func reply(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(limit: bodyLimit).only(NewMessage.fields)
    let message = try NewMessage(body, now: request.now)
    let sender = try request.signIn().person
    let conversation = try request.id(of: Conversation.self)
    let id = try await request.database.write { try $0.messaging.send(message, from: sender, in: conversation) }
    return try request.answer(["id": id], status: 201)
  }

  private static func listMessages(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Message.ID.self)
    let conversation = try request.id(of: Conversation.self)
    let person = try request.signIn().person.id
    let found = try await request.database.read { transaction in
      try transaction.messages.list(in: conversation, for: person, before: page.before, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(found, position: \.id, item: \.self))
  }

  private static func markRead(_ request: RequestContext) async throws -> Response {
    let field = try await request.body().only(["message"]).required("message")
    guard let message = request.ids.parse(try field.string(limit: 100), as: Message.self) else {
      throw field.refusal("is not the id of a message.")
    }
    let conversation = try request.id(of: Conversation.self)
    let person = try request.signIn().person.id
    try await request.database.write { try $0.conversations.markRead(conversation, through: message, by: person) }
    return .noContent
  }

  private static func attachment(_ request: RequestContext) async throws -> Response {
    let message = try request.id(of: Message.self)
    let person = try request.signIn().person.id
    let bytes = try await request.database.read { try $0.messages.attachment(of: message, for: person) }
    return try request.media(bytes)
  }
}
