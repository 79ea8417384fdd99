/// A gateway with a roster and the shipped mocks of Twilio and of a mail server. As far as Twilio can tell, it stands
/// behind a proxy.
struct Campus {
  static let publicURL = "https://alerts.example.org"
  static let firstNumber = "+12025550111"
  static let secondNumber = "+12025550112"
  static let roster = """
    id,name,email,phone,language
    s11,Student 11,s11@example.org,\(firstNumber),en
    s12,Student 12,s12@example.org,\(secondNumber),es
    s13,Student 13,,,en
    """

  let site: Site
  let twilio: MockTwilio
  let smtp: MockSMTP

  /// Starts the gateway, or starts it again on another port.
  func start() async throws {
    try await site.restart()
    twilio.change { state in
      state.forwardTo = Endpoint(site.url)
      state.replyURL = "\(Self.publicURL)/hooks/twilio/sms"
    }
  }

  @discardableResult func publish(_ priority: Int = 5, to people: String, _ fields: String) async throws -> String {
    try await site.publish(priority, "audience: {external_people: [\(people)]}, \(fields)")
  }

  /// Waits until a part of the alert, such as `people.reached`, has a value.
  func wait(
    for path: String, of id: String, toBe value: JSON, hurrying: Bool = false,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async throws {
    try await until(hurrying: hurrying ? site.clock : nil, sourceLocation: sourceLocation) {
      try await site.alert(id)[path] == value
    }
  }

  /// Moves the clock on, and waits until nothing that is due is left to send.
  func pass(_ seconds: Double = 0) async throws {
    try await site.pass(seconds)
    try await until {
      try site.count("SELECT COUNT(*) FROM outgoing WHERE outcome = 0 AND due_at <= \(site.clock.now)") == 0
    }
  }

  /// The texts that Twilio has taken for a number, in order.
  func texts(to number: String) -> [String] {
    twilio.state.texts.items.filter { $0.to == number && $0.refusal == nil }.map(\.words)
  }

  func calls(to number: String) -> [String] {
    twilio.state.calls.items.filter { $0.to == number }.map(\.words)
  }

  /// Saves a number in someone's profile, and verifies it by the texted code.
  func verify(_ number: String, of user: User) async throws {
    let earlier = texts(to: number).count
    try await site.ok("PATCH /v1/people/me", "{phone: '\(number)'}", as: user.session)
    try await site.ok("POST /v1/people/me/phone-verifications", as: user.session)
    try await until { texts(to: number).count > earlier }
    let code = texts(to: number)[earlier].prefix(6)
    try await site.ok("POST /v1/people/me/phone-verifications/confirm", "{code: '\(code)'}", as: user.session)
    twilio.change { $0.texts = MockRecord() }
  }
}

/// - Parameter settings: They are laid over those that point the gateway at the mocks.
func withCampus(_ dialect: Dialect = .sqlite, _ settings: String = "{}", _ body: (Campus) async throws -> Void)
  async throws
{
  try await withSite(dialect, started: false) { site in
    let campus = Campus(site: site, twilio: try await MockTwilio(), smtp: try MockSMTP())
    let telephony = campus.twilio.settings.merging(["per_second": 100])
    site.settings = site.settings.merging([
      "public_url": Campus.publicURL, "phone_region": "US", "sms": telephony, "voice": telephony,
      "smtp": campus.smtp.settings,
    ])
    do {
      try site.set(settings)
      try await campus.start()
      try await site.importPeople(Campus.roster)
      try await body(campus)
    } catch {
      Issue.record(error)
    }
    try await site.stop()
    await campus.twilio.stop()
    await campus.smtp.stop()
  }
}

extension Site {
  /// - Parameter query: Further parameters, such as `sync=true`.
  @discardableResult func importPeople(_ table: String, source: String = "registry", _ query: String = "") async throws
    -> Reply
  {
    try await call("POST /v1/people/import?source=\(source)&\(query)", raw: table.bytes)
  }

  func listed(_ externalID: String) async throws -> Reply { try await call("GET /v1/external-people/\(externalID)") }

  /// A phone of someone on a roster.
  @discardableResult func register(_ number: Int, of externalID: String) async throws -> Phone {
    try await register(number, "person: '\(listed(externalID).id)'", as: Site.admin)
  }

  /// The one recipient of an alert whom `search` finds.
  func recipient(_ search: String, of alert: String) async throws -> JSON {
    let found = try await ok("GET /v1/alerts/\(alert)/recipients?search=\(percentEncoded(search))").items
    try #require(found.count == 1)
    return found[0]
  }
}

/// A roster of residents with the ids `n0`, `n1` and so on.
func residents(_ count: Int) -> String {
  let rows = (0..<count).map { "n\($0),Resident \($0),r\($0)@example.org,+346001\($0.padded(to: 5))" }
  return (["id,name,email,phone"] + rows).joined(separator: "\n")
}
