import TocsinSupport

/// The server's side of one SMTP connection. It blocks its thread.
struct SMTPSession {
  /// A letter between `MAIL` and the end of its data.
  private struct Envelope {
    let sender: String
    var recipients: [String] = []
  }

  /// The most bytes of a line, with its end.
  private static let lineLimit = 1000
  /// The most bytes of a letter.
  private static let sizeLimit = 10 << 20
  private static let lineEnd = "\r\n".bytes

  private let socket: LineSocket
  private let shared: MockSMTP.Shared
  private let clock: any TimeSource
  private let number: Int
  private var isGreeted = false
  private var envelope: Envelope?
  private var letterCount = 0
  private var isOver = false

  init(socket: LineSocket, shared: MockSMTP.Shared, clock: any TimeSource) {
    self.socket = socket
    self.shared = shared
    self.clock = clock
    number = shared.state.withLock { state in
      state.connections += 1
      return state.connections
    }
  }

  private var behaviour: MockSMTP.Behaviour { shared.state.withLock { $0.behaviour } }

  mutating func run() {
    send(.greeting)
    while !isOver, let line = socket.readLine() {
      let reply = Self.text(of: line).map { obey($0) } ?? .malformedLine
      send(reply)
    }
  }

  private func send(_ reply: SMTPReply) {
    socket.pause(for: behaviour.delay)
    socket.write("\(reply.code) \(reply.text)".bytes + Self.lineEnd)
  }

  /// A line without its end, or nil if SMTP does not allow the line.
  private static func text(of line: Bytes) -> String? {
    guard line.count <= lineLimit, line.suffix(lineEnd.count).elementsEqual(lineEnd) else { return nil }
    return line.dropLast(lineEnd.count).text
  }

  // MARK: Commands

  private mutating func obey(_ command: String) -> SMTPReply {
    let parts = command.cut(at: " ")
    let verb = parts?.before ?? command
    let argument = parts?.after ?? ""
    switch verb.uppercased() {
    case "EHLO", "HELO":
      guard !argument.isEmpty else { return .malformedArgument }
      isGreeted = true
      envelope = nil
      return .hello
    case "MAIL":
      return beginLetter(argument)
    case "RCPT":
      return addRecipient(argument)
    case "DATA":
      return receiveLetter()
    case "RSET":
      envelope = nil
      return .done
    case "NOOP":
      return .done
    case "QUIT":
      isOver = true
      return .farewell
    default:
      return .unknownCommand
    }
  }

  private mutating func beginLetter(_ argument: String) -> SMTPReply {
    guard isGreeted, envelope == nil else { return .outOfOrder }
    if let limit = behaviour.closeEvery, letterCount >= limit {
      isOver = true
      return .closing
    }
    guard let sender = Self.address(in: argument, after: "FROM:") else { return .malformedArgument }
    envelope = Envelope(sender: sender)
    return .done
  }

  private mutating func addRecipient(_ argument: String) -> SMTPReply {
    guard let sender = envelope?.sender else { return .outOfOrder }
    guard let recipient = Self.address(in: argument, after: "TO:"), recipient.contains("@") else {
      return .malformedArgument
    }
    guard let refusal = behaviour.recipients[recipient.lowercased()] else {
      envelope?.recipients.append(recipient)
      return .done
    }
    let reply: SMTPReply = refusal == .permanent ? .noSuchMailbox : .tryLater
    record(Envelope(sender: sender, recipients: [recipient]), lines: [], reply: reply)
    return reply
  }

  /// The address in an argument such as `TO:<someone@example.org>`.
  private static func address(in argument: String, after keyword: String) -> String? {
    let opening = keyword + "<"
    guard argument.uppercased().hasPrefix(opening) else { return nil }
    return argument.dropFirst(opening.count).cut(at: ">")?.before
  }

  // MARK: Data

  private mutating func receiveLetter() -> SMTPReply {
    guard let addressed = envelope, !addressed.recipients.isEmpty else { return .outOfOrder }
    envelope = nil
    send(.sendData)

    var lines: [String] = []
    var size = 0
    var reply = SMTPReply.done
    while let line = socket.readLine() {
      let text = Self.text(of: line)
      if text == "." { return finishLetter(addressed, lines: lines, reply: reply) }
      size += line.count
      if size > Self.sizeLimit {
        reply = .tooLarge
      } else if let text {
        lines.append(String(text.trimmingPrefix(".")))
      } else {
        reply = .malformedLetter
      }
    }
    // The client has gone before the end of its letter, which therefore does not count.
    isOver = true
    return .farewell
  }

  private mutating func finishLetter(_ envelope: Envelope, lines: [String], reply: SMTPReply) -> SMTPReply {
    letterCount += 1
    record(envelope, lines: lines, reply: reply)
    socket.pause(for: behaviour.dataDelay)
    return reply
  }

  private func record(_ envelope: Envelope, lines: [String], reply: SMTPReply) {
    let letter = MockSMTP.Letter(
      sender: envelope.sender, recipients: envelope.recipients, lines: lines, code: reply.code, connection: number,
      time: clock.now)
    let observer = shared.state.withLock { state in
      state.letters.add(letter, isAccepted: letter.isAccepted)
      return state.observer
    }
    observer?(letter)
  }
}
