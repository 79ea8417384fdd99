extension Site {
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
              if address.startswith("full@"):
                  return "452 The mailbox is full"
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

/// A mail server that takes every letter but those to `nobody@`, which it refuses for good, and to `full@`, which it puts off.
struct Mailbox {
  let program: Program
  fileprivate let holdFile: String

  var letters: [JSON] {
    program.output.split(separator: "\n").dropFirst().compactMap { try? JSON(parsing: String($0)) }
  }

  /// From now on a letter is shown when it arrives, but its sender gets no answer until `release`.
  func hold() throws { _ = try File(writing: holdFile) }

  func release() { File.remove(holdFile) }

  /// The texts of someone's letters, in order, without those about their account and without the links that answer.
  func texts(to user: User) -> [String] {
    let texts = letters(to: user).map { $0.at("text").text.replacing(/.*\s+\S+\/answer\/\w+/, with: "").trimmed }
    return texts.filter { !$0.contains("token=") }
  }

  private func letters(to user: User) -> [JSON] {
    letters.filter { $0.at("to") == [user.email].json }
  }

  /// Waits for a letter whose subject has `words`, and returns the secret of its link.
  func token(to user: User, about words: String) async throws -> String {
    let text = try await letter(to: user, about: words)
    return String(try #require(text.firstMatch(of: /token=(\w+)/)).1)
  }

  /// Waits for a letter whose subject has `words`.
  @discardableResult func letter(to user: User, about words: String) async throws -> String {
    func find() -> JSON? { letters(to: user).last { $0.at("subject").text.contains(words) } }
    try await until { find() != nil }
    return find()?.at("text").text ?? ""
  }
}
