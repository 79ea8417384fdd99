import Glibc
import TocsinSupport

/// Listens on one address and serves HTTP/1.1 and HTTP/2. It lives on its loop.
package final class HTTPServer: LoopResource {
  /// Connections are numbered from 1, in the order of their arrival.
  private typealias ConnectionNumber = Int

  /// What decides which connections are closed when there are too many.
  private struct Client {
    let subscriber: IPAddress
    /// The uptime when the client came or last began a request.
    var activeAt: Double
  }

  /// A connection that could be closed to make room. The one to close first sorts first.
  private struct EvictionCandidate: Comparable {
    let subscriberConnections: Int
    let activeAt: Double
    let number: ConnectionNumber

    static func < (left: Self, right: Self) -> Bool {
      if left.subscriberConnections != right.subscriberConnections {
        return left.subscriberConnections > right.subscriberConnections
      }
      if left.activeAt != right.activeAt { return left.activeAt < right.activeAt }
      return left.number < right.number
    }
  }

  /// The clients that the kernel queues until they are accepted.
  private static let backlog: Int32 = 4096
  /// The seconds between two checks of the time limits.
  private static let tickInterval = 0.25

  package let address: SocketAddress
  /// New connections use the context that is set when they arrive.
  package var tls: TLSContext?
  /// A mock sets this to hear of each HTTP/2 connection before its first request.
  package var onHTTP2: ((HTTP2ServerConnection) -> Void)?

  private let loop: EventLoop
  private let limits: ServerLimits
  /// The server holds its handler until it has stopped.
  private var handler: ((Exchange) -> Void)?
  private var listener: Int32?
  private var listenerWatch: LoopHandle?
  private var timer: LoopHandle?
  private var pendingConnections: [ConnectionNumber: PendingConnection] = [:]
  private var connections: [ConnectionNumber: any ServerConnection] = [:]
  private var clients: [ConnectionNumber: Client] = [:]
  private var newestNumber: ConnectionNumber = 0
  private var onDrained: (() -> Void)?

  package init(
    listeningOn wanted: SocketAddress, tls: TLSContext?, limits: ServerLimits, on loop: EventLoop,
    handler: @escaping (Exchange) -> Void
  ) throws {
    let listener = try Self.openListener(on: wanted)
    address = SocketAddress.filled { getsockname(listener, $0, $1) }.address
    self.listener = listener
    self.tls = tls
    self.limits = limits
    self.loop = loop
    self.handler = handler

    listenerWatch = loop.watch(listener) { [self] _ in acceptClients() }
    timer = loop.every(Self.tickInterval) { [self] in tick() }
    loop.register(self)
    resumeAccepting()
  }

  private static func openListener(on address: SocketAddress) throws -> Int32 {
    let socket = try address.openSocket()
    enableOption(SO_REUSEADDR, level: SOL_SOCKET, on: socket)
    let bindResult = address.withSystemForm { bind(socket, $0, $1) }
    guard bindResult == 0, listen(socket, backlog) == 0 else {
      // The error reads `errno`, so the socket is closed after it is made.
      defer { Glibc.close(socket) }
      throw SystemError("Cannot listen on \(address)")
    }
    return socket
  }

  private func tick() {
    let now = loop.clock.uptime
    for pending in pendingConnections.values where now - pending.arrivedAt > limits.headerSeconds {
      pending.close()
    }
    for connection in connections.values { connection.tick(at: now) }
    resumeAccepting()
  }

  // MARK: Accepting

  /// Clients are accepted a few at a time, so that those who were let in are heard before the next ones push them out.
  /// One turn takes an eighth of the limit, and never more than 64.
  private var acceptsPerTurn: Int { min(64, limits.connections / 8 + 1) }

  /// Ranking the connections is costly, so one ranking closes about 3% of them.
  private var evictionsPerTurn: Int { limits.connections / 32 + 1 }

  private func pauseAccepting() { listenerWatch?.want(read: false, write: false) }

  private func resumeAccepting() { listenerWatch?.want(read: true, write: false) }

  private func acceptClients() {
    for _ in 0..<acceptsPerTurn {
      guard let listener else { return }
      // While every connection has a request at work, further clients wait in the kernel's queue.
      guard clients.count <= limits.connections || makeRoom() else { return pauseAccepting() }

      let accepted = SocketAddress.filled { accept(listener, $0, $1) }
      let socket = accepted.result
      guard socket >= 0 else {
        let isOutOfDescriptors = errno == EMFILE || errno == ENFILE
        if isOutOfDescriptors { pauseAccepting() }
        return
      }
      _ = fcntl(socket, F_SETFD, FD_CLOEXEC)
      admit(SocketTransport(socket: socket, on: loop), from: accepted.address.ip)
    }
  }

  /// Closes some connections that only wait for their client: those of the address that has most, the stalest first.
  /// Returns false if there is no such connection.
  private func makeRoom() -> Bool {
    let candidates = evictionCandidates()
    for candidate in candidates.sorted().prefix(evictionsPerTurn) {
      clients[candidate.number] = nil
      pendingConnections[candidate.number]?.close()
      connections[candidate.number]?.close()
    }
    return !candidates.isEmpty
  }

  private func evictionCandidates() -> [EvictionCandidate] {
    var connectionCounts: [IPAddress: Int] = [:]
    for client in clients.values { connectionCounts[client.subscriber, default: 0] += 1 }

    return clients.compactMap { number, client in
      let isWorking = connections[number]?.isWorking ?? false
      guard number != newestNumber, !isWorking else { return nil }
      let count = connectionCounts[client.subscriber, default: 0]
      return EvictionCandidate(subscriberConnections: count, activeAt: client.activeAt, number: number)
    }
  }

  // MARK: Connections

  private func admit(_ transport: SocketTransport, from peer: IPAddress) {
    newestNumber += 1
    let number = newestNumber
    clients[number] = Client(subscriber: peer.subscriber, activeAt: loop.clock.uptime)

    let context = ConnectionContext(
      peer: peer,
      limits: limits,
      handler: { [self] exchange in handle(exchange, on: number) },
      onClose: { [self] in connectionClosed(number) })
    let pending = PendingConnection(transport, onClose: context.onClose) { [self] version in
      serve(version, over: transport, number: number, context: context)
    }
    pendingConnections[number] = pending
    if let tls { pending.startTLS(tls) }
  }

  private func serve(
    _ version: PendingConnection.Version, over transport: SocketTransport, number: ConnectionNumber,
    context: ConnectionContext
  ) {
    pendingConnections[number] = nil
    switch version {
    case .http1:
      connections[number] = HTTP1Connection(transport, context: context)
    case .http2:
      let connection = HTTP2ServerConnection(transport, context: context)
      connections[number] = connection
      onHTTP2?(connection)
    }
  }

  private func handle(_ exchange: Exchange, on number: ConnectionNumber) {
    clients[number]?.activeAt = loop.clock.uptime
    handler?(exchange)
  }

  private func connectionClosed(_ number: ConnectionNumber) {
    pendingConnections[number] = nil
    connections[number] = nil
    clients[number] = nil
    resumeAccepting()
    if connections.isEmpty, let completion = onDrained.take() { completion() }
  }

  // MARK: Stopping

  /// Stops listening, lets the requests at hand finish for up to `grace` seconds, and closes every connection.
  package func stop(grace: Double, then: @escaping () -> Void) {
    stopListening()
    for pending in pendingConnections.values { pending.close() }
    guard !connections.isEmpty else {
      releaseHandlers()
      return then()
    }

    let deadline = loop.after(grace) { [self] in closeConnections() }
    onDrained = { [self] in
      deadline.cancel()
      releaseHandlers()
      then()
    }
    if grace > 0 {
      for connection in connections.values { connection.drain() }
    } else {
      closeConnections()
    }
  }

  /// The loop closes the connections itself, since each transport is one of its resources.
  func loopWillStop() {
    stopListening()
    releaseHandlers()
  }

  private func stopListening() {
    listenerWatch?.cancel()
    timer?.cancel()
    guard let socket = listener.take() else { return }
    // A program that is being started holds a copy of the socket, which would go on listening if it were only closed.
    shutdown(socket, Int32(SHUT_RDWR))
    Glibc.close(socket)
  }

  private func closeConnections() {
    for connection in connections.values { connection.close() }
  }

  /// The handlers usually hold whoever holds the server, so neither would be freed without this.
  private func releaseHandlers() {
    handler = nil
    onHTTP2 = nil
    loop.unregister(self)
  }
}
