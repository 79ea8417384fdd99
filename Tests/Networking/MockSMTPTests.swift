/// The mock of a mail server by itself, with no gateway.
@Suite struct MockSMTPTests {
  private static let letter = ["MAIL FROM:<a@example.org>", "RCPT TO:<b@example.org>", "DATA", "Subject: Hi", "", "."]

  /// Says all the lines on one connection, and returns the codes of the replies that follow the greeting.
  private func codes(for lines: [String], from smtp: MockSMTP) async throws -> [Int] {
    let wire = try Wire(to: smtp.address)
    wire.send((lines + ["QUIT", ""]).joined(separator: "\r\n").bytes)
    let replies = try await wire.read().split(separator: "\r\n")
    await smtp.stop()
    return replies.dropFirst().compactMap { Int($0.prefix(3)) }
  }

  @Test func `one connection carries several letters`() async throws {
    let smtp = try MockSMTP()
    let codes = try await codes(for: ["EHLO test"] + Self.letter + Self.letter, from: smtp)
    #expect(codes == [250, 250, 250, 354, 250, 250, 250, 354, 250, 221])
    #expect(smtp.state.letters.items.map(\.connection) == [1, 1])
  }

  @Test func `commands must come in order, and RSET starts the letter again`() async throws {
    let mail = "MAIL FROM:<a@example.org>"
    let lines = [mail, "EHLO test", "RCPT TO:<b@example.org>", mail, "DATA", mail, "RSET", mail]
    #expect(try await codes(for: lines, from: MockSMTP()) == [503, 250, 503, 250, 503, 503, 250, 250, 221])
  }

  @Test func `chosen recipients are refused for good or for now`() async throws {
    let smtp = try MockSMTP()
    smtp.change { $0.behaviour.recipients = ["gone@example.org": .permanent, "full@example.org": .temporary] }
    let lines = ["EHLO test", "MAIL FROM:<>", "RCPT TO:<Gone@example.org>", "RCPT TO:<full@example.org>"]
    #expect(try await codes(for: lines, from: smtp) == [250, 250, 550, 451, 221])
  }

  @Test func `a letter with a bare line feed is refused`() async throws {
    let lines = ["EHLO test"] + Self.letter.dropLast() + ["One\nTwo", "."]
    #expect(try await codes(for: lines, from: MockSMTP()) == [250, 250, 250, 354, 554, 221])
  }

  @Test func `a doubled dot is read as one`() async throws {
    let smtp = try MockSMTP()
    _ = try await codes(for: ["EHLO test"] + Self.letter.dropLast() + ["..", "."], from: smtp)
    #expect(smtp.state.letters.items.map(\.text) == ["."])
  }

  @Test func `it can close each connection after some letters`() async throws {
    let smtp = try MockSMTP()
    smtp.change { $0.behaviour.closeEvery = 1 }
    let codes = try await codes(for: ["EHLO test"] + Self.letter + Self.letter, from: smtp)
    #expect(codes == [250, 250, 250, 354, 250, 421])
  }

  @Test func `stopping ends a connection that waits for a delayed reply`() async throws {
    let smtp = try MockSMTP()
    smtp.change { $0.behaviour.delay = 600 }
    let wire = try Wire(to: smtp.address)
    try await until { smtp.state.connections == 1 }
    await smtp.stop()
    #expect(try await wire.read().isEmpty)
  }
}
