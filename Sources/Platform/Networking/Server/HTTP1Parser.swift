import TocsinSupport

/// A strict reader of HTTP/1.1 requests (RFC 9112). It refuses whatever two servers could frame differently.
struct HTTP1Parser {
  enum Event: Equatable {
    case head(RequestHead, keepsAlive: Bool, isLegacy: Bool)
    case body(Bytes)
    case end
  }

  private enum State {
    case head
    case body(left: Int)
    case chunkSize
    case chunk(left: Int)
    case chunkEnd
    case trailers(size: Int)
    case done
  }

  private let headerLimit: Int
  private var state = State.head
  private var buffer = Bytes(), start = 0
  /// How far the search for the end of the head has come, so that a slow client costs no more than a fast one.
  private var searched = 0

  init(headerLimit: Int) { self.headerLimit = headerLimit }

  var buffered: Int { buffer.count - start }

  mutating func feed(_ bytes: some Collection<UInt8>) {
    buffer.removeFirst(start)
    start = 0
    buffer += bytes
  }

  /// Nil when more bytes are needed. After an error the connection must close.
  mutating func next() throws(Problem) -> Event? {
    while true {
      switch state {
      case .head: return try readHead()
      case .done:
        state = .head
        return .end
      case .body(let left), .chunk(let left):
        let count = min(left, buffered)
        guard count > 0 else { return nil }
        start += count
        if case .body = state {
          state = count == left ? .done : .body(left: left - count)
        } else {
          state = count == left ? .chunkEnd : .chunk(left: left - count)
        }
        return .body(Bytes(buffer[start - count..<start]))
      case .chunkSize:
        guard let line = try readLine() else { return nil }
        let digits = line.prefix { $0.hexValue != nil }
        guard (1...15).contains(digits.count), [nil, 59].contains(line.dropFirst(digits.count).first),
          let size = Int(digits.text, radix: 16)
        else { throw Self.malformed("A chunk does not start with its size") }
        state = size == 0 ? .trailers(size: 0) : .chunk(left: size)
      case .chunkEnd:
        guard let line = try readLine() else { return nil }
        guard line.isEmpty else { throw Self.malformed("A chunk is longer than its size") }
        state = .chunkSize
      case .trailers(let size):
        guard let line = try readLine() else { return nil }
        guard size + line.count <= headerLimit else { throw Self.oversized(headerLimit) }
        state = line.isEmpty ? .done : .trailers(size: size + line.count + 2)
      }
    }
  }

  private mutating func readLine() throws(Problem) -> ArraySlice<UInt8>? {
    guard let end = buffer[start...].prefix(headerLimit).firstIndex(of: 10) else {
      guard buffered < headerLimit else { throw Self.oversized(headerLimit) }
      return nil
    }
    defer { start = end + 1 }
    guard end > start, buffer[end - 1] == 13, !buffer[start..<end - 1].contains(where: { $0 < 32 && $0 != 9 }) else {
      throw Self.malformed("A line holds a control character, or does not end in CRLF")
    }
    return buffer[start..<end - 1]
  }

  private mutating func readHead() throws(Problem) -> Event? {
    while buffer[start...].starts(with: [13, 10]) { (start, searched) = (start + 2, 0) }
    if let first = buffer[start...].first, !first.isLetter, first != 13 {
      throw Self.malformed(first == 0x16 ? "This port speaks plain HTTP, not TLS" : "This is not an HTTP request")
    }
    let window = start + max(1, searched)..<max(start + max(1, searched), min(buffer.count, start + headerLimit))
    let isComplete = window.contains {
      buffer[$0] == 10 && (buffer[$0 - 1] != 13 || ($0 - 2 > start && buffer[$0 - 2] == 10))
    }
    guard isComplete else {
      guard buffered < headerLimit else { throw Self.oversized(headerLimit) }
      searched = buffered
      return nil
    }
    searched = 0
    let words = try readLine()?.split(separator: 32, omittingEmptySubsequences: false) ?? []
    guard words.count == 3, Self.isToken(words[0]), !words[1].isEmpty, !words[1].contains(9) else {
      throw Self.malformed("The request line is not METHOD TARGET VERSION")
    }
    guard ["HTTP/1.1", "HTTP/1.0"].contains(words[2].text) else {
      throw Problem(status: 505, code: "http_version", "Use HTTP/1.1 or HTTP/2.")
    }
    var head = RequestHead(method: words[0].text, target: Self.originForm(words[1]))
    while let line = try readLine(), !line.isEmpty {
      guard let colon = line.firstIndex(of: 58), Self.isToken(line[..<colon]) else {
        throw Self.malformed("A header is not NAME: VALUE")
      }
      var value = line[colon...].dropFirst().drop(while: \.isBlank)
      while value.last?.isBlank == true { value.removeLast() }
      head.headers.add(line[..<colon].map { $0.isLetter ? $0 | 32 : $0 }.text, value.text)
    }
    let isLegacy = words[2].last == 48
    state = try Self.framing(head.headers, isLegacy: isLegacy)
    let options = head.headers.all("connection").flatMap { $0.lowercased().split(separator: ",") }.map(\.trimmed)
    return .head(head, keepsAlive: !isLegacy && !options.contains("close"), isLegacy: isLegacy)
  }

  private static func framing(_ headers: Headers, isLegacy: Bool) throws(Problem) -> State {
    guard isLegacy || headers.all("host").count == 1 else { throw malformed("Exactly one Host header is required") }
    let (lengths, codings) = (headers.all("content-length"), headers.all("transfer-encoding"))
    guard lengths.count + codings.count <= 1, !isLegacy || codings.isEmpty else {
      throw malformed("Send one Content-Length or one Transfer-Encoding")
    }
    if let coding = codings.first {
      guard coding.lowercased() == "chunked" else { throw malformed("The only transfer coding is chunked") }
      return .chunkSize
    }
    guard let text = lengths.first else { return .done }
    guard text.utf8.allSatisfy(\.isDigit), let length = Int(text) else {
      throw malformed("Content-Length is not a number")
    }
    return length == 0 ? .done : .body(left: length)
  }

  /// `http://host/path`, as a proxy would send it, means `/path`.
  private static func originForm(_ target: ArraySlice<UInt8>) -> String {
    guard target.first != 47, let scheme = target.firstRange(of: "://".utf8) else { return target.text }
    let path = target[scheme.upperBound...].drop { $0 != 47 }
    return path.isEmpty ? "/" : path.text
  }

  private static func isToken(_ bytes: ArraySlice<UInt8>) -> Bool {
    !bytes.isEmpty && bytes.allSatisfy { $0.isLetter || $0.isDigit || "-!#$%&'*+.^_`|~".utf8.contains($0) }
  }

  private static func malformed(_ cause: String) -> Problem { .invalid(cause + ".", code: "malformed_request") }

  static func oversized(_ limit: Int) -> Problem {
    Problem(status: 431, code: "headers_too_large", "The request's headers may have at most \(limit.grouped) bytes.")
  }
}
