import TocsinFormats
import TocsinSupport

extension MockTwilio: CompanionMock {
  /// The most bytes of a number or a reply.
  private static let fieldLimit = 6400

  package var name: String { "twilio" }

  package func control(_ method: String, _ resource: String, body: Bytes) async throws(Problem) -> JSON? {
    switch (method, resource) {
    case ("GET", "texts"): return state.texts.json
    case ("GET", "calls"): return state.calls.json
    case ("GET", "callbacks"): return state.callbacks.json
    case ("POST", "replies"): return try await reply(Field(JSON(parsing: body)))
    case ("POST", "call-endings"): return try await endCall(Field(JSON(parsing: body)))
    case ("DELETE", "texts"): change { $0.texts = MockRecord() }
    case ("DELETE", "calls"): change { $0.calls = MockRecord() }
    case ("DELETE", "callbacks"): change { $0.callbacks = MockRecord() }
    case ("PUT", "behaviour"):
      let behaviour = try Behaviour(Field(JSON(parsing: body)))
      change { $0.behaviour = behaviour }
    default:
      throw .noSuchRoute(use: "GET or DELETE texts, calls or callbacks, POST replies or call-endings, or PUT behaviour")
    }
    return nil
  }

  private func reply(_ fields: Field) async throws(Problem) -> JSON {
    try fields.only(["from", "body"])
    let telephone = try fields.required("from").string(limit: Self.fieldLimit)
    let body = try fields.required("body").string(limit: Self.fieldLimit, mayBeEmpty: true)
    return ["callbacks": [try await reply(body, from: telephone)]]
  }

  private func endCall(_ fields: Field) async throws(Problem) -> JSON {
    try fields.only(["to", "callee"])
    let telephone = try fields.required("to").string(limit: Self.fieldLimit)
    let callee = try fields.required("callee").choice(Callee.self)
    return ["callbacks": try await endCall(to: telephone, as: callee)]
  }
}
