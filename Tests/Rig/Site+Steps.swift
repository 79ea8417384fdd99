struct Phone: Sendable {
  let id: String
  let secret: String
  let token: String
}

/// The steps that most tests share. `fields` are members in YAML's flow style, laid over the usual ones.
extension Site {
  @discardableResult func register(_ number: Int, _ fields: String = "", as secret: String? = nil) async throws -> Phone
  {
    let body = try json("{platform: apns, token: \(token(number))}").merging(json("{\(fields)}"))
    let reply = try await ok("POST /v1/devices", raw: body.bytes, as: secret)
    return Phone(id: reply.id, secret: reply["secret"].text, token: token(number))
  }

  func load(_ numbers: Range<Int>, query: String = "") async throws {
    let rows = "token\n" + numbers.map(token).joined(separator: "\n")
    let report = try await ok("POST /v1/devices/import?\(query)", raw: rows.bytes)
    #expect(report["imported"].int == numbers.count)
  }

  func key(_ fields: String) async throws -> String {
    try await ok("POST /v1/keys", "{name: Office, \(fields)}")["key"].text
  }

  func draft(_ priority: Int, _ fields: String = "") throws -> Bytes {
    var draft = try json("{priority: \(priority), body: Leave now., audience: {everyone: true}}")
    for member in try json("{\(fields)}").members ?? [] { draft[member.name] = member.value }
    return draft.bytes
  }

  @discardableResult func publish(_ priority: Int = 3, _ fields: String = "") async throws -> String {
    try await ok("POST /v1/alerts", raw: draft(priority, fields)).id
  }

  func alert(_ id: String) async throws -> Reply { try await ok("GET /v1/alerts/\(id)") }

  /// Waits until nothing is pending, and returns the counts that are not zero, such as `accepted 2, failed 1`.
  @discardableResult func finish(
    _ id: String, hurrying: Bool = false, sourceLocation: SourceLocation = #_sourceLocation
  ) async throws -> String {
    var counts = JSON.null
    try await until(hurrying: hurrying ? clock : nil, sourceLocation: sourceLocation) {
      let alert = try await alert(id)
      counts = alert["counts"]
      return counts.at("pending") == 0 && ["sent", "cancelled"].contains(alert["state"])
    }
    let outcomes = ["accepted", "failed", "expired", "cancelled"].filter { counts.at($0) != 0 }
    return outcomes.map { "\($0) \(counts.at($0))" }.joined(separator: ", ")
  }

  /// Waits until nothing is pending, and checks the counts that are not zero.
  func finish(
    _ id: String, hurrying: Bool = false, expecting expected: String, sourceLocation: SourceLocation = #_sourceLocation
  ) async throws {
    let counts = try await finish(id, hurrying: hurrying, sourceLocation: sourceLocation)
    #expect(counts == expected, sourceLocation: sourceLocation)
  }

  /// Publishes an alert, and checks the counts that it ends with.
  func send(
    _ priority: Int = 3, _ fields: String = "", expecting expected: String,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async throws {
    let id = try await publish(priority, fields)
    try await finish(id, expecting: expected, sourceLocation: sourceLocation)
  }

  @discardableResult func send(_ priority: Int = 3, _ fields: String = "") async throws -> String {
    try await finish(publish(priority, fields))
  }

  /// Waits until every alert, whoever raised it, has been sent, except where it waits out someone's quiet hours.
  func settle() async throws {
    try await until {
      let unplanned: SQL =
        "SELECT COUNT(*) FROM revisions WHERE planned_through IS NOT NULL AND starts_at <= \(clock.now)"
      let due: SQL = "SELECT COUNT(*) FROM timers WHERE due_at <= \(clock.now)"
      let jobs: SQL = "SELECT COUNT(*) FROM ladder_jobs WHERE due_at <= \(clock.now + 0.2)"
      let queued: SQL = "SELECT COUNT(*) FROM queue WHERE ready_at < \(clock.now + 600)"
      return try count("SELECT (\(queued)) + (\(unplanned)) + (\(due)) + (\(jobs))") == 0
    }
  }

  /// Moves the wall clock on, and waits for what that makes due.
  func pass(_ seconds: Double) async throws {
    clock.jump(by: seconds)
    try await settle()
  }

  func list(of phone: Phone) async throws -> Reply {
    try await ok("GET /v1/devices/\(phone.id)/alerts", as: phone.secret)
  }

  func state(of phone: Phone) async throws -> JSON { try await ok("GET /v1/devices/\(phone.id)")["state"] }

  /// The status of an app's channel to production.
  func channel(_ app: String = "campus") async throws -> JSON {
    let channels = try await ok("GET /v1/status")["channels"].array
    let ofApp = channels?.filter { $0.at("app").text == app }
    return try #require(ofApp?.first { $0.at("environment") == "production" })
  }

  var pushes: [MockAPNs.Push] { mock.state.pushes }
  var accepted: [MockAPNs.Push] { pushes.filter { $0.reaction == .accept } }

  /// A part of each payload that a phone got, in order.
  func heard(by phone: Phone, _ path: String = "aps.alert.body") -> [JSON] {
    accepted.filter { $0.token == phone.token }.map { $0.payload.at(path) }
  }
}

extension [MockAPNs.Push] {
  var tokens: Set<String> { Set(map(\.token)) }
}
