/// Debian's bearerbox and smsbox, with the test as the mobile network at the far end of Kannel's `fake` link. It is set
/// up without `concatenation`, as Kannel comes.
final class RealKannel: Sendable {
  /// One segment as the network gets it.
  struct Segment: Sendable {
    let recipient: String
    let header: Bytes
    let text: String
  }

  static let replySecret = "a-secret-for-replies"

  let segments = Shared<[Segment]>([])
  private let portHolders: [Wire]
  private let ports: [UInt16]
  private let programs = Shared<[Program]>([])
  private let link = Shared<Wire?>(nil)

  /// It only chooses its ports.
  init() throws {
    portHolders = try (0..<4).map { _ in try Wire(listens: false) }
    ports = portHolders.map(\.address.port)
  }

  var settings: JSON {
    let kannel: JSON = [
      "url": "http://127.0.0.1:\(ports[3])/cgi-bin/sendsms", "username": "tocsin", "password": "made-up",
      "reply_secret": Self.replySecret,
    ]
    return ["from": "+15005550006", "per_second": 100, "kannel": kannel]
  }

  /// Starts Kannel with no link to the network.
  func start(beside site: Site) async throws {
    let configuration = """
      group = core
      admin-port = \(ports[0])
      admin-interface = 127.0.0.1
      admin-password = unused
      smsbox-port = \(ports[1])
      smsbox-interface = 127.0.0.1
      dlr-storage = internal

      group = smsc
      smsc = fake
      smsc-id = fake
      port = \(ports[2])
      our-host = 127.0.0.1
      connect-allow-ip = 127.0.0.1

      group = smsbox
      bearerbox-host = 127.0.0.1
      sendsms-port = \(ports[3])
      sendsms-interface = 127.0.0.1

      group = sendsms-user
      username = tocsin
      password = made-up

      group = sms-service
      keyword = default
      catch-all = true
      max-messages = 0
      get-url = "\(site.url)/hooks/kannel/sms?secret=\(Self.replySecret)&from=%p&text=%b&coding=%c"

      """
    let file = try site.scratch.write("kannel.conf", configuration.bytes)
    for (name, port) in [("bearerbox", ports[1]), ("smsbox", ports[3])] {
      let program = try Program(["/usr/sbin/\(name)", "-v", "4", file])
      programs.change { $0.append(program) }
      try await until { (try? Wire(to: SocketAddress(.loopback, port: port))) != nil }
    }
  }

  func connectNetwork() async throws {
    try await until {
      link.change { $0 = try? Wire(to: SocketAddress(.loopback, port: ports[2])) }
      return link.value != nil
    }
    let wire = try #require(link.value)
    Task { [segments] in
      try await blocking {
        var pending = Bytes()
        while case let piece = wire.receive(), !piece.isEmpty {
          pending += piece
          while let end = pending.firstIndex(of: UInt8(ascii: "\n")) {
            let segment = Self.segment(onLine: pending[..<end].text)
            segments.change { $0.append(segment) }
            pending.removeFirst(end + 1)
          }
        }
      }
    }
  }

  /// - Parameter body: Such as `text Hello`, or `ucs2` and percent-encoded bytes.
  func deliver(_ body: String, from number: String) {
    link.value?.send("\(number) +15005550006 \(body)\n".bytes)
  }

  func stop() async throws {
    link.value?.end()
    for program in programs.value {
      program.signal(9)
      try await program.wait()
    }
  }

  /// A line is the sender, the recipient, perhaps `udh` and a header, and then the kind of text and the text.
  private static func segment(onLine line: String) -> Segment {
    var words = line.split(separator: " ", omittingEmptySubsequences: false).dropFirst()
    let recipient = String(words.removeFirst())
    var header = Bytes()
    if words.first == "udh" {
      words.removeFirst()
      header = percentDecodedBytes(words.removeFirst(), plusIsSpace: true) ?? []
    }
    let kind = words.removeFirst()
    let rest = words.joined(separator: " ")
    guard kind != "text" else { return Segment(recipient: recipient, header: header, text: rest) }
    let bytes = percentDecodedBytes(rest, plusIsSpace: true) ?? []
    let units = bytes.chunks(of: 2).map { UInt16(bigEndianBytes: $0) }
    return Segment(
      recipient: recipient, header: header,
      text: bytes.contains(0) ? String(decoding: units, as: UTF16.self) : bytes.text)
  }
}
