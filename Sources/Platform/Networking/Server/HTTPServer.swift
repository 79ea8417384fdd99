import Glibc
import TocsinSupport

/// What a server lets its clients use up.
package struct ServerLimits: Sendable {
  package var connections = 4096
  package var headerBytes = 16384
  /// For the TLS handshake, and for a request's headers from their first byte.
  package var headerSeconds = 10.0
  /// For a connection with no request, a body that stalls, and an answer that is not read.
  package var idleSeconds = 60.0
  /// HTTP/2 only: open requests, and body bytes that no handler has used yet, per connection.
  package var streams = 128, connectionWindow = 256 << 10

  package init() {}
}

/// What a connection knows of its server.
struct ConnectionSite {
  let peer: IPAddress
  let limits: ServerLimits
  let handler: (Exchange) -> Void
  let onClose: () -> Void
}

/// Listens on one address and serves HTTP/1.1 and HTTP/2. It lives on its loop.
package final class HTTPServer {
  package let address: SocketAddress
  /// New connections use the context that is set when they arrive.
  package var tls: TLSContext?
  /// For a mock: hears of each HTTP/2 connection before its first request.
  package var onHTTP2: ((HTTP2ServerConnection) -> Void)?

  private let loop: EventLoop
  private let limits: ServerLimits
  private let handler: (Exchange) -> Void
  private var socket: Int32?
  private var watch: LoopHandle?, timer: LoopHandle?
  private var newcomers: [Int: Newcomer] = [:]
  private var connections: [Int: any ServerConnection] = [:]
  /// Each connection's client, and when it came or last began a request.
  private var clients: [Int: (peer: IPAddress, activeAt: Double)] = [:]
  private var lastNumber = 0
  private var onDrained: (() -> Void)?

  package init(
    listeningOn wanted: SocketAddress, tls: TLSContext?, limits: ServerLimits, on loop: EventLoop,
    handler: @escaping (Exchange) -> Void
  ) throws {
    let socket = try wanted.openSocket()
    enable(SO_REUSEADDR, level: SOL_SOCKET, on: socket)
    guard wanted.withSystemForm({ bind(socket, $0, $1) }) == 0, listen(socket, 4096) == 0 else {
      defer { Glibc.close(socket) }
      throw SystemError("Cannot listen on \(wanted)")
    }
    address = SocketAddress.filled { getsockname(socket, $0, $1) }.address
    (self.socket, self.tls, self.limits, self.loop, self.handler) = (socket, tls, limits, loop, handler)
    watch = loop.watch(socket) { [self] _ in acceptAll() }
    timer = loop.every(0.25) { [self] in tick() }
    watch?.want(read: true, write: false)
  }

  /// Stops listening, lets the requests at hand finish for up to `grace` seconds, and closes every connection.
  package func stop(grace: Double, then: @escaping () -> Void) {
    watch?.cancel()
    timer?.cancel()
    if let socket = exchange(&socket, with: nil) { Glibc.close(socket) }
    for newcomer in newcomers.values { newcomer.transport.close() }
    guard !connections.isEmpty else { return then() }
    let deadline = loop.after(grace) { [self] in for connection in connections.values { connection.close() } }
    onDrained = {
      deadline.cancel()
      then()
    }
    for connection in connections.values { grace > 0 ? connection.drain() : connection.close() }
  }

  private func acceptAll() {
    // A few at a time, so that those who were let in are heard before the next ones push them out.
    for _ in 0..<min(64, limits.connections / 8 + 1) {
      guard let socket else { return }
      // While every connection has a request at work, further clients wait in the kernel's queue.
      guard clients.count <= limits.connections || makeRoom() else {
        return watch?.want(read: false, write: false) ?? ()
      }
      let (client, peer) = SocketAddress.filled { accept(socket, $0, $1) }
      guard client >= 0 else {
        if errno == EMFILE || errno == ENFILE { watch?.want(read: false, write: false) }
        return
      }
      _ = fcntl(client, F_SETFD, FD_CLOEXEC)
      admit(Transport(socket: client, on: loop), from: peer.ip)
    }
  }

  /// Closes some connections that only wait for their client: those of the address that has most, the stalest first.
  private func makeRoom() -> Bool {
    var held: [IPAddress: Int] = [:]
    for client in clients.values { held[client.peer, default: 0] += 1 }
    let ranks = clients.filter { $0.key != lastNumber && connections[$0.key]?.isWorking != true }
      .map { (-(held[$1.peer] ?? 0), $1.activeAt, $0) }
    for (_, _, number) in ranks.sorted(by: <).prefix(limits.connections / 32 + 1) {
      clients[number] = nil
      newcomers[number]?.transport.close()
      connections[number]?.close()
    }
    return !ranks.isEmpty
  }

  private func admit(_ transport: Transport, from peer: IPAddress) {
    lastNumber += 1
    let number = lastNumber
    clients[number] = (peer.subscriber, loop.clock.uptime)
    let site = ConnectionSite(peer: peer, limits: limits) { [self] exchange in
      clients[number]?.activeAt = loop.clock.uptime
      handler(exchange)
    } onClose: { [self] in
      (newcomers[number], connections[number], clients[number]) = (nil, nil, nil)
      watch?.want(read: true, write: false)
      if connections.isEmpty { exchange(&onDrained, with: nil)?() }
    }
    let newcomer = Newcomer(transport, onClose: site.onClose) { [self] isHTTP2 in
      newcomers[number] = nil
      guard isHTTP2 else {
        connections[number] = HTTP1Connection(transport, site: site)
        return
      }
      let connection = HTTP2ServerConnection(transport, site: site)
      connections[number] = connection
      onHTTP2?(connection)
    }
    newcomers[number] = newcomer
    if let tls { newcomer.secure(with: tls) }
  }

  private func tick() {
    let now = loop.clock.uptime
    for newcomer in newcomers.values where now - newcomer.arrivedAt > limits.headerSeconds {
      newcomer.transport.close()
    }
    for connection in connections.values { connection.tick(at: now) }
    watch?.want(read: true, write: false)
  }
}

/// A client whose version of HTTP is not yet known. TLS tells it by ALPN, and plain text by its first bytes.
private final class Newcomer: TransportDelegate {
  let transport: Transport
  let arrivedAt: Double
  private let onClose: () -> Void
  private let onKnown: (_ isHTTP2: Bool) -> Void
  private var opening = Bytes()

  init(_ transport: Transport, onClose: @escaping () -> Void, onKnown: @escaping (Bool) -> Void) {
    (self.transport, self.onClose, self.onKnown, arrivedAt) = (transport, onClose, onKnown, transport.lastRead)
    transport.delegate = self
  }

  func secure(with context: TLSContext) {
    transport.startTLS(context, host: nil) { [self] in onKnown(transport.tls?.negotiatedProtocol == "h2") }
  }

  func received(_ bytes: UnsafeRawBufferPointer) {
    opening += bytes
    guard opening.count >= 4 else { return }
    onKnown(opening.starts(with: "PRI ".utf8))
    opening.withUnsafeBytes { transport.delegate?.received($0) }
  }

  func drained() {}
  func peerFinished() { transport.close() }
  func closed(reason: String?) { onClose() }
}
