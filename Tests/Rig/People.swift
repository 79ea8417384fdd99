struct User: Sendable {
  static let password = "correct horse battery"

  let id: String, email: String, session: String
}

extension Site {
  /// Signs someone up and in.
  func person(_ name: String, _ fields: String = "") async throws -> User {
    let email = "\(name.lowercased())@example.org"
    let id = try await ok(
      "POST /v1/people", "{name: \(name), email: \(email), password: \(User.password), \(fields)}", as: nil
    ).id
    return User(id: id, email: email, session: try await signIn(email)["token"].text)
  }

  /// Someone with the role responder, and with a phone of that number.
  func responder(_ name: String, phone number: Int) async throws -> (user: User, phone: Phone) {
    let user = try await person(name)
    try await ok("PUT /v1/people/\(user.id)/roles", "{roles: [responder]}")
    return (user, try await register(number, as: user.session))
  }

  /// Marks every address as verified.
  func verifyAddresses() throws {
    _ = try Session(database).transaction { try $0.run("UPDATE people SET is_verified = 1") }
  }

  /// Waits until no email and no webhook's event is pending.
  func settleOutgoing(hurrying: Bool = false) async throws {
    try await settle()
    try await until(hurrying: hurrying ? clock : nil) {
      try count("SELECT COUNT(*) FROM outgoing WHERE outcome = 0") == 0
    }
  }

  func warningCodes() async throws -> [String] {
    try await ok("GET /v1/status")["warnings.*.code"].array?.map(\.text) ?? []
  }

  func signIn(_ name: String, password: String = User.password) async throws -> Reply {
    try await call("POST /v1/sessions", "{username: '\(name)', password: '\(password)'}", as: nil)
  }

  func inbox(of user: User) async throws -> Reply { try await ok("GET /v1/people/me/alerts", as: user.session) }

  /// Starts the gateway with a mail server.
  func startWithMailbox() async throws -> Mailbox {
    let mailbox = try await addMailbox()
    try await start()
    return mailbox
  }

  /// Starts aiosmtpd and points the settings at it. The site is started afterwards.
  func addMailbox() async throws -> Mailbox {
    let script = """
      import asyncio, email, email.policy, json, os, sys
      from aiosmtpd.smtp import SMTP
      class Handler:
          async def handle_RCPT(self, server, session, envelope, address, options):
              if address.startswith("nobody@"):
                  return "550 No such user"
              envelope.rcpt_tos.append(address)
              return "250 OK"
          async def handle_DATA(self, server, session, envelope):
              message = email.message_from_bytes(envelope.content, policy=email.policy.default)
              print(json.dumps({"to": envelope.rcpt_tos, "subject": message["subject"], "text": message.get_content()}), flush=True)
              while os.path.exists(sys.argv[1]):
                  await asyncio.sleep(0.01)
              return "250 OK"
      async def main():
          server = await asyncio.get_running_loop().create_server(lambda: SMTP(Handler(), hostname="test"), "127.0.0.1", 0)
          print(server.sockets[0].getsockname()[1], flush=True)
          await server.serve_forever()
      asyncio.run(main())
      """
    let holdFile = scratch.path + "/hold-mail"
    let program = try Program(["python3", "-c", script, holdFile])
    try await until { program.output.contains("\n") }
    try set(
      "{public_url: 'https://alerts.example.org', smtp: {url: 'smtp://127.0.0.1:\(program.output.trimmed)', from: tocsin@example.org}}"
    )
    return Mailbox(program: program, holdFile: holdFile)
  }
}

/// A mail server that takes every letter but those to `nobody@`.
struct Mailbox {
  let program: Program
  fileprivate let holdFile: String

  var letters: [JSON] {
    program.output.split(separator: "\n").dropFirst().compactMap { try? JSON(parsing: String($0)) }
  }

  /// From now on a letter is shown when it arrives, but its sender gets no answer until `release`.
  func hold() throws { _ = try File(writing: holdFile) }

  func release() { File.remove(holdFile) }

  /// The texts of someone's letters, in order, without those about their account.
  func texts(to user: User) -> [String] {
    letters.filter { $0.at("to") == [user.email].json }.map { $0.at("text").text.trimmed }.filter {
      !$0.contains("token=")
    }
  }

  /// Waits for a letter whose subject has `words`.
  @discardableResult func letter(to user: User, about words: String) async throws -> String {
    func find() -> JSON? { letters.last { $0.at("to") == [user.email].json && $0.at("subject").text.contains(words) } }
    try await until { find() != nil }
    return find()?.at("text").text ?? ""
  }
}

/// A caretaker with a phone, and a dependant with a tracker and a safe zone of 100 m around the campus.
struct Family {
  let site: Site
  let caretaker: User, phone: Phone
  let patient: String, tracker: Phone

  init(_ site: Site, _ fields: String = "") async throws {
    (self.site, caretaker) = (site, try await site.person("Ana", fields))
    phone = try await site.register(1, as: caretaker.session)
    patient = try await site.ok("POST /v1/people", "{name: Tomás, dependant: true}", as: caretaker.session).id
    let made = try await site.ok("POST /v1/devices", "{platform: tracker, person: '\(patient)'}", as: caretaker.session)
    tracker = Phone(id: made.id, secret: made["secret"].text, token: "")
    try await call("POST", "safe-zones", "{name: Home, area: \(campus.circle(100))}")
  }

  @discardableResult func call(_ method: String, _ path: String, _ body: String? = nil) async throws -> Reply {
    try await site.ok("\(method) /v1/people/\(patient)/\(path)", body, as: caretaker.session)
  }

  /// Reports fixes so many metres east of home, each `seconds` after the last.
  func walk(_ distances: Double..., every seconds: Double = 60) async throws {
    for metres in distances {
      try await site.pass(seconds)
      try await site.locate(tracker, at: east(metres))
      try await site.settle()
    }
  }

  /// Links a further caretaker, who has a phone.
  func invite(_ name: String, _ fields: String = "") async throws -> (user: User, phone: Phone, link: String) {
    let (user, code) = (try await site.person(name), try await call("POST", "pairing-codes")["code"].text)
    let link = try await site.ok("POST /v1/care-links", "{code: '\(code.lowercased())'}", as: user.session).id
    return (user, try await site.register(2, fields, as: user.session), link)
  }

  /// The kinds and priorities that a phone got, such as `zone_exit 4`.
  func told(_ other: Phone? = nil) -> [String] {
    site.heard(by: other ?? phone, "tocsin").filter { $0.at("kind") != "care_link" }.map {
      "\($0.at("kind").text) \($0.at("priority"))"
    }
  }
}
