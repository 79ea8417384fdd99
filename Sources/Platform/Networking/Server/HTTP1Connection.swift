import TocsinSupport

/// Serves HTTP/1.1 on one socket, one request at a time.
final class HTTP1Connection: ServerConnection, SocketTransportDelegate {
  /// Reading stops while this many bytes wait for the handler.
  private static let inputLimit = 256 << 10

  private let transport: SocketTransport
  private let context: ConnectionContext
  private var parser: HTTP1Parser
  private var current: Exchange?
  /// Whether another request may follow the current one.
  private var keepsAlive = true
  /// Whether the current request is HTTP/1.0.
  private var isLegacy = false
  private var isAnswerChunked = false
  private var isDraining = false
  private var hasPeerFinished = false
  /// A handler that answers at once calls back into `parse`, which must not run inside itself.
  private var isParsing = false
  /// The uptime when the first byte came of a head that is not yet complete.
  private var headStartedAt: Double?
  /// The uptime when the connection began to wait for the client rather than the handler.
  private var waitingSince: Double

  init(_ transport: SocketTransport, context: ConnectionContext) {
    self.transport = transport
    self.context = context
    parser = HTTP1Parser(headerLimit: context.limits.headerBytes)
    waitingSince = transport.lastRead
    transport.delegate = self
  }

  /// An answer that is streamed may never end, so it must not keep others out.
  var isWorking: Bool { hasWholeRequest && !hasUnsentOutput && current?.hasBegunAnswer == false }

  private var hasWholeRequest: Bool { current?.hasWholeRequest ?? false }

  private var hasUnsentOutput: Bool { transport.unsent > 0 }

  // MARK: Requests

  /// A client that does not read its answers gets no further ones.
  private var isReadyForInput: Bool {
    if let current { return !current.hasWholeRequest }
    return keepsAlive && !hasUnsentOutput
  }

  private func parse() {
    guard !isParsing else { return }
    isParsing = true
    defer { isParsing = false }

    do {
      while isReadyForInput, let event = try parser.next() { handle(event) }
    } catch {
      return refuse(error)
    }

    let isReadingHead = current == nil && parser.buffered > 0 && !hasUnsentOutput
    if isReadingHead, headStartedAt == nil { headStartedAt = transport.loop.clock.uptime }

    if hasPeerFinished, !hasWholeRequest, !hasUnsentOutput { return close() }

    if keepsAlive || current != nil {
      let waitingBytes = parser.buffered + (current?.unusedBytes ?? 0)
      transport.isReading = waitingBytes < Self.inputLimit
    }
  }

  private func handle(_ event: HTTP1Parser.Event) {
    switch event {
    case .head(let head, let keepsAlive, let isLegacy):
      self.keepsAlive = keepsAlive
      self.isLegacy = isLegacy
      context.handler(beginExchange(head))
    case .body(let bytes):
      current?.deliver(bytes, isLast: false)
    case .end:
      current?.deliver([], isLast: true)
    }
  }

  private func beginExchange(_ head: RequestHead) -> Exchange {
    let exchange = Exchange(head, peer: context.peer, connection: self)
    current = exchange
    headStartedAt = nil
    return exchange
  }

  /// Answers with `problem` in place of the handler, and ends the connection.
  private func refuse(_ problem: Problem) {
    guard current?.hasBegunAnswer != true else { return close() }
    current?.detach()
    keepsAlive = false
    beginExchange(RequestHead()).respond(problem)
  }

  func bodyWasUsed(by exchange: Exchange, count: Int) {
    waitingSince = transport.loop.clock.uptime
    parse()
  }

  // MARK: Answers

  func sendContinue(for exchange: Exchange) {
    guard !isLegacy else { return }
    transport.write("HTTP/1.1 100 Continue\r\n\r\n".bytes)
    transport.flush()
  }

  func sendHead(for exchange: Exchange, status: Int, headers: Headers, length: Int?) {
    // What is left of an unread body cannot be told from the next request.
    if isDraining || !exchange.hasWholeRequest { keepsAlive = false }
    isAnswerChunked = length == nil && !isLegacy && exchange.head.method != "HEAD"
    let statusAllowsBody = status != 204 && status != 304

    var text = "HTTP/1.1 \(status) \(reasonPhrase(status))\r\ndate: \(httpDate(transport.loop.clock.now))\r\n"
    for entry in headers.sanitized { text += "\(entry.name): \(entry.value)\r\n" }
    if let length, statusAllowsBody { text += "content-length: \(length)\r\n" }
    if isAnswerChunked { text += "transfer-encoding: chunked\r\n" }
    if !keepsAlive { text += "connection: close\r\n" }
    text += "\r\n"
    transport.write(text.bytes)
  }

  func sendBody(for exchange: Exchange, _ bytes: Bytes, isLast: Bool) {
    if !bytes.isEmpty { writeBody(bytes) }
    waitingSince = transport.loop.clock.uptime
    if isLast {
      finishAnswer(to: exchange)
    } else if hasUnsentOutput {
      transport.flush()
    } else {
      exchange.becameWritable()
    }
  }

  private func writeBody(_ bytes: Bytes) {
    guard isAnswerChunked else { return transport.write(bytes) }
    transport.write("\(String(bytes.count, radix: 16))\r\n".bytes)
    transport.write(bytes)
    transport.write("\r\n".bytes)
  }

  private func finishAnswer(to exchange: Exchange) {
    if isAnswerChunked { transport.write("0\r\n\r\n".bytes) }
    current = nil
    exchange.detach()

    if isDraining { keepsAlive = false }
    if !keepsAlive {
      transport.finish()
    } else if hasUnsentOutput {
      transport.flush()
    } else {
      parse()
    }
  }

  // MARK: Closing

  func abort(_ exchange: Exchange) { close() }

  func drain() {
    isDraining = true
    guard current == nil, parser.buffered == 0 else { return }
    if hasUnsentOutput {
      transport.finish()
    } else {
      close()
    }
  }

  func close() { transport.close() }

  func tick(at now: Double) {
    let limits = context.limits
    if hasUnsentOutput {
      let stalledSince = max(transport.lastWrite, waitingSince)
      if now - stalledSince > limits.idleSeconds { close() }
    } else if let headStartedAt {
      if now - headStartedAt > limits.headerSeconds { refuse(.requestTimeout) }
    } else {
      let quietSince = max(transport.lastRead, waitingSince)
      guard now - quietSince > limits.idleSeconds else { return }
      guard let current else { return close() }
      if current.isWaitingForBody { refuse(.requestTimeout) }
    }
  }

  // MARK: The transport's events

  func received(_ bytes: UnsafeRawBufferPointer) {
    parser.feed(bytes)
    parse()
  }

  func drained() {
    if let current {
      current.becameWritable()
    } else {
      parse()
    }
  }

  func peerFinished() {
    hasPeerFinished = true
    parse()
  }

  func closed(reason: String?) {
    keepsAlive = false
    let unfinished = current.take()
    unfinished?.detach()
    context.onClose()
  }
}
