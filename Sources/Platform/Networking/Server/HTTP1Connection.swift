import TocsinSupport

/// Serves HTTP/1.1 on one socket, one request at a time.
final class HTTP1Connection: ServerConnection, TransportDelegate {
  /// Reading stops while this much waits for the handler.
  private static let inputLimit = 256 << 10

  private let transport: Transport
  private let site: ConnectionSite
  private var parser: HTTP1Parser
  private var current: Exchange?
  private var keepsAlive = true, isLegacy = false, isChunked = false
  private var isDraining = false, isPeerDone = false, isParsing = false
  /// When the first byte of the request that is being read came.
  private var headStartedAt: Double?
  /// When the connection began to wait for the client rather than the handler.
  private var waitingSince: Double

  init(_ transport: Transport, site: ConnectionSite) {
    (self.transport, self.site) = (transport, site)
    parser = HTTP1Parser(headerLimit: site.limits.headerBytes)
    waitingSince = transport.lastRead
    transport.delegate = self
  }

  var isWorking: Bool { current?.hasWholeRequest == true && transport.unsent == 0 }

  func received(_ bytes: UnsafeRawBufferPointer) {
    parser.feed(bytes)
    parse()
  }

  private func parse() {
    guard !isParsing else { return }
    isParsing = true
    defer { isParsing = false }
    do {
      // A client that does not read its answers gets no further ones.
      while current.map({ !$0.hasWholeRequest }) ?? (keepsAlive && transport.unsent == 0), let event = try parser.next()
      {
        switch event {
        case .head(let head, let keepsAlive, let isLegacy):
          (self.keepsAlive, self.isLegacy, headStartedAt) = (keepsAlive, isLegacy, nil)
          let exchange = Exchange(head, peer: site.peer, connection: self)
          current = exchange
          site.handler(exchange)
        case .body(let bytes): current?.deliver(bytes, isLast: false)
        case .end: current?.deliver([], isLast: true)
        }
      }
    } catch { return refuse(error) }
    if current == nil, parser.buffered > 0, transport.unsent == 0 {
      headStartedAt = headStartedAt ?? transport.loop.clock.uptime
    }
    if isPeerDone, current?.hasWholeRequest != true, transport.unsent == 0 { return close() }
    if keepsAlive || current != nil { transport.isReading = parser.buffered + (current?.unused ?? 0) < Self.inputLimit }
  }

  private func refuse(_ problem: Problem) {
    guard current?.hasBegunAnswer != true else { return close() }
    current?.detach()
    (keepsAlive, headStartedAt) = (false, nil)
    let exchange = Exchange(RequestHead(), peer: site.peer, connection: self)
    current = exchange
    exchange.respond(problem)
  }

  func sendContinue(for exchange: Exchange) {
    guard !isLegacy else { return }
    transport.write("HTTP/1.1 100 Continue\r\n\r\n".bytes)
    transport.flush()
  }

  func sendHead(for exchange: Exchange, status: Int, headers: Headers, length: Int?) {
    // What is left of an unread body cannot be told from the next request.
    if isDraining || !exchange.hasWholeRequest { keepsAlive = false }
    var text = "HTTP/1.1 \(status) \(reasonPhrase(status))\r\ndate: \(httpDate(transport.loop.clock.now))\r\n"
    for entry in headers.sanitized { text += "\(entry.name): \(entry.value)\r\n" }
    isChunked = length == nil && !isLegacy && exchange.head.method != "HEAD"
    if let length, status != 204, status != 304 { text += "content-length: \(length)\r\n" }
    if isChunked { text += "transfer-encoding: chunked\r\n" }
    transport.write((text + (keepsAlive ? "\r\n" : "connection: close\r\n\r\n")).bytes)
  }

  func sendBody(for exchange: Exchange, _ bytes: Bytes, isLast: Bool) {
    if !bytes.isEmpty {
      transport.write(isChunked ? "\(String(bytes.count, radix: 16))\r\n".bytes + bytes + [13, 10] : bytes)
    }
    waitingSince = transport.loop.clock.uptime
    guard isLast else { return transport.unsent > 0 ? transport.flush() : exchange.becameWritable() }
    if isChunked { transport.write("0\r\n\r\n".bytes) }
    current = nil
    exchange.detach()
    if isDraining { keepsAlive = false }
    if !keepsAlive { transport.finish() } else if transport.unsent > 0 { transport.flush() } else { parse() }
  }

  func bodyWasUsed(by exchange: Exchange, count: Int) {
    waitingSince = transport.loop.clock.uptime
    parse()
  }

  func drained() { if let current { current.becameWritable() } else { parse() } }

  func abort(_ exchange: Exchange) { close() }

  func drain() {
    isDraining = true
    if current == nil, parser.buffered == 0 { transport.unsent > 0 ? transport.finish() : close() }
  }

  func close() { transport.close() }

  func tick(at now: Double) {
    let limits = site.limits
    if transport.unsent > 0 {
      if now - max(transport.lastWrite, waitingSince) > limits.idleSeconds { close() }
    } else if let headStartedAt {
      if now - headStartedAt > limits.headerSeconds { refuse(.requestTimeout) }
    } else if now - max(transport.lastRead, waitingSince) > limits.idleSeconds {
      guard let current else { return close() }
      if !current.hasWholeRequest, current.unused == 0 { refuse(.requestTimeout) }
    }
  }

  func peerFinished() {
    isPeerDone = true
    parse()
  }

  func closed(reason: String?) {
    keepsAlive = false
    exchange(&current, with: nil)?.detach()
    site.onClose()
  }
}
