import TocsinSupport

/// A strict reader of HTTP/1.1 requests (RFC 9112). It refuses whatever two servers could frame differently.
package struct HTTP1Parser {
  package enum Event: Equatable {
    /// `isLegacy` is true for HTTP/1.0.
    case head(RequestHead, keepsAlive: Bool, isLegacy: Bool)
    case body(Bytes)
    case end
  }

  /// What the parser expects next.
  private enum State {
    case head
    case body(bytesLeft: Int)
    case chunkSize
    case chunk(bytesLeft: Int)
    case chunkEnd
    case trailers(bytesRead: Int)
    case done
  }

  private typealias Line = ArraySlice<UInt8>

  /// A chunk's size may have this many hexadecimal digits, which always fit an `Int`.
  private static let chunkSizeDigitLimit = 15

  private let headerLimit: Int
  private var state = State.head
  private var buffer = Bytes()
  /// The index of the first byte in `buffer` that has not been read.
  private var start = 0
  /// How far the search for the end of the head has come, so that a slow client costs no more than a fast one.
  private var searched = 0

  package init(headerLimit: Int) { self.headerLimit = headerLimit }

  /// How many bytes were fed and are not yet read.
  var buffered: Int { buffer.count - start }

  package mutating func feed(_ bytes: some Collection<UInt8>) {
    buffer.removeFirst(start)
    start = 0
    buffer += bytes
  }

  /// Returns nil when more bytes are needed. After an error the connection must close.
  package mutating func next() throws(Problem) -> Event? {
    while true {
      switch state {
      case .head:
        return try readHead()
      case .body(let bytesLeft):
        guard let bytes = readBytes(upTo: bytesLeft) else { return nil }
        state = bytes.count == bytesLeft ? .done : .body(bytesLeft: bytesLeft - bytes.count)
        return .body(bytes)
      case .chunkSize:
        guard let line = try readLine() else { return nil }
        let size = try Self.chunkSize(in: line)
        state = size == 0 ? .trailers(bytesRead: 0) : .chunk(bytesLeft: size)
      case .chunk(let bytesLeft):
        guard let bytes = readBytes(upTo: bytesLeft) else { return nil }
        state = bytes.count == bytesLeft ? .chunkEnd : .chunk(bytesLeft: bytesLeft - bytes.count)
        return .body(bytes)
      case .chunkEnd:
        guard let line = try readLine() else { return nil }
        guard line.isEmpty else { throw Self.malformed("A chunk is longer than its size") }
        state = .chunkSize
      case .trailers(let bytesRead):
        guard let line = try readLine() else { return nil }
        let total = bytesRead + line.count
        guard total <= headerLimit else { throw .headersTooLarge(limit: headerLimit) }
        state = line.isEmpty ? .done : .trailers(bytesRead: total + Byte.lineEnd.count)
      case .done:
        state = .head
        return .end
      }
    }
  }

  // MARK: Bytes and lines

  private mutating func readBytes(upTo limit: Int) -> Bytes? {
    let count = min(limit, buffered)
    guard count > 0 else { return nil }
    let bytes = Bytes(buffer[start..<start + count])
    start += count
    return bytes
  }

  /// The next line without its CRLF, or nil if it is not complete.
  private mutating func readLine() throws(Problem) -> Line? {
    guard let lineFeed = buffer[start...].prefix(headerLimit).firstIndex(of: Byte.lineFeed) else {
      guard buffered < headerLimit else { throw .headersTooLarge(limit: headerLimit) }
      return nil
    }
    var line = buffer[start..<lineFeed]
    start = lineFeed + 1

    guard line.last == Byte.carriageReturn else { throw Self.malformedLine }
    line = line.dropLast()
    guard !line.contains(where: Self.isForbiddenControl) else { throw Self.malformedLine }
    return line
  }

  // MARK: The head

  private mutating func readHead() throws(Problem) -> Event? {
    skipEmptyLines()
    try refuseOtherProtocols()
    guard hasWholeHead else {
      guard buffered < headerLimit else { throw .headersTooLarge(limit: headerLimit) }
      searched = buffered
      return nil
    }
    searched = 0

    let requestLine = try RequestLine(readLine() ?? [])
    var head = RequestHead(method: requestLine.method, target: requestLine.target)
    while let line = try readLine(), !line.isEmpty {
      try Self.addHeader(line, to: &head.headers)
    }

    let isLegacy = requestLine.isLegacy
    state = try Self.bodyState(for: head.headers, isLegacy: isLegacy)
    let keepsAlive = !isLegacy && !Self.asksToClose(head.headers)
    return .head(head, keepsAlive: keepsAlive, isLegacy: isLegacy)
  }

  private mutating func skipEmptyLines() {
    while buffer[start...].starts(with: Byte.lineEnd) {
      start += Byte.lineEnd.count
      searched = 0
    }
  }

  /// Refuses at the first byte, since a client of another protocol may never send the end of a line.
  private func refuseOtherProtocols() throws(Problem) {
    guard let first = buffer[start...].first, !first.isLetter, first != Byte.carriageReturn else { return }
    if first == Byte.tlsHandshake { throw Self.malformed("This port speaks plain HTTP, not TLS") }
    throw Self.malformed("This is not an HTTP request")
  }

  /// Whether the empty line after the headers has come. A bare line feed also counts, so that it is refused at once.
  private var hasWholeHead: Bool {
    let searchStart = start + max(1, searched)
    let searchEnd = min(buffer.count, start + headerLimit)
    guard searchStart < searchEnd else { return false }

    for index in searchStart..<searchEnd where buffer[index] == Byte.lineFeed {
      if buffer[index - 1] != Byte.carriageReturn { return true }
      let previousLineEnd = index - Byte.lineEnd.count
      if previousLineEnd > start, buffer[previousLineEnd] == Byte.lineFeed { return true }
    }
    return false
  }

  /// The first line of a request, such as `GET /healthz HTTP/1.1`.
  private struct RequestLine {
    let method: String
    let target: String
    let isLegacy: Bool

    init(_ line: Line) throws(Problem) {
      let words = line.split(separator: Byte.space, omittingEmptySubsequences: false)
      guard words.count == 3, isToken(words[0]), !words[1].isEmpty, !words[1].contains(Byte.tab) else {
        throw malformed("The request line is not METHOD TARGET VERSION")
      }
      method = words[0].text
      target = originForm(of: words[1])
      switch words[2].text {
      case "HTTP/1.1": isLegacy = false
      case "HTTP/1.0": isLegacy = true
      default: throw Problem(status: 505, code: "http_version", "Use HTTP/1.1 or HTTP/2.")
      }
    }
  }

  /// The target `http://host/path`, as a proxy would send it, means `/path`.
  private static func originForm(of target: Line) -> String {
    guard target.first != Byte.slash, let schemeEnd = target.firstRange(of: "://".utf8) else { return target.text }
    let path = target[schemeEnd.upperBound...].drop { $0 != Byte.slash }
    return path.isEmpty ? "/" : path.text
  }

  private static func addHeader(_ line: Line, to headers: inout Headers) throws(Problem) {
    guard let colon = line.firstIndex(of: Byte.colon), isToken(line[..<colon]) else {
      throw malformed("A header is not NAME: VALUE")
    }
    let name = line[..<colon].map(lowercased)
    var value = line[colon...].dropFirst().drop(while: \.isBlank)
    while value.last?.isBlank == true { value.removeLast() }
    headers.add(name.text, value.text)
  }

  private static func asksToClose(_ headers: Headers) -> Bool {
    headers.all("connection").contains { value in
      let options = value.lowercased().split(separator: ",")
      return options.contains { $0.trimmed == "close" }
    }
  }

  // MARK: The body's framing

  private static func bodyState(for headers: Headers, isLegacy: Bool) throws(Problem) -> State {
    guard isLegacy || headers.all("host").count == 1 else { throw malformed("Exactly one Host header is required") }

    let lengths = headers.all("content-length")
    let codings = headers.all("transfer-encoding")
    let isAmbiguous = lengths.count + codings.count > 1
    let isCodedLegacy = isLegacy && !codings.isEmpty
    guard !isAmbiguous, !isCodedLegacy else { throw malformed("Send one Content-Length or one Transfer-Encoding") }

    if let coding = codings.first {
      guard coding.lowercased() == "chunked" else { throw malformed("The only transfer coding is chunked") }
      return .chunkSize
    }
    guard let digits = lengths.first else { return .done }
    guard digits.utf8.allSatisfy(\.isDigit), let length = Int(digits) else {
      throw malformed("Content-Length is not a number")
    }
    return length == 0 ? .done : .body(bytesLeft: length)
  }

  /// Reads a chunk's first line: a hexadecimal size, and perhaps extensions after a semicolon, which are ignored.
  private static func chunkSize(in line: Line) throws(Problem) -> Int {
    let digits = line.prefix { $0.hexValue != nil }
    let rest = line.dropFirst(digits.count)
    guard (1...chunkSizeDigitLimit).contains(digits.count),
      rest.isEmpty || rest.first == Byte.semicolon,
      let size = Int(digits.text, radix: 16)
    else { throw malformed("A chunk does not start with its size") }
    return size
  }

  // MARK: Characters

  private static func isToken(_ bytes: Line) -> Bool {
    !bytes.isEmpty && bytes.allSatisfy(isTokenCharacter)
  }

  private static func isTokenCharacter(_ byte: UInt8) -> Bool {
    byte.isLetter || byte.isDigit || "-!#$%&'*+.^_`|~".utf8.contains(byte)
  }

  private static func isForbiddenControl(_ byte: UInt8) -> Bool { byte < Byte.space && byte != Byte.tab }

  private static func lowercased(_ byte: UInt8) -> UInt8 { byte.isLetter ? byte | Byte.lowerCaseBit : byte }

  // MARK: Errors

  private static func malformed(_ cause: String) -> Problem { .invalid(cause + ".", code: "malformed_request") }

  private static var malformedLine: Problem { malformed("A line holds a control character, or does not end in CRLF") }
}

/// The bytes that have a meaning in a request.
private enum Byte {
  static let tab = UInt8(ascii: "\t")
  static let lineFeed = UInt8(ascii: "\n")
  static let carriageReturn = UInt8(ascii: "\r")
  static let space = UInt8(ascii: " ")
  static let slash = UInt8(ascii: "/")
  static let colon = UInt8(ascii: ":")
  static let semicolon = UInt8(ascii: ";")
  static let lineEnd = [carriageReturn, lineFeed]
  /// The first byte that a TLS client sends.
  static let tlsHandshake: UInt8 = 0x16
  /// The one bit in which a small ASCII letter differs from its capital.
  static let lowerCaseBit: UInt8 = 0x20
}
