import Glibc
import TocsinNetworking
import TocsinSupport

/// Listens on a port of 127.0.0.1, and serves each connection on a thread of its own.
final class LineServer: Sendable {
  private struct Connection {
    let socket: LineSocket
    let thread: SystemThread
  }

  /// The clients that the kernel queues until they are accepted.
  private static let backlog: Int32 = 1024
  /// The microseconds after which `accept` is tried again, when it has failed for want of descriptors or the like.
  private static let pauseAfterFailure: UInt32 = 10_000

  let address: SocketAddress
  private let name: String
  private let listener: Int32
  private let serve: @Sendable (LineSocket) -> Void
  /// The thread that accepts clients, until the server stops.
  private let acceptor = Mutex<SystemThread?>(nil)
  private let connections = Mutex<[ObjectIdentifier: Connection]>([:])

  /// The connection is closed when `serve` returns.
  init(name: String, port: UInt16, serve: @escaping @Sendable (LineSocket) -> Void) throws {
    let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    guard listener >= 0 else { throw SystemError("Cannot open a socket") }
    guard let boundPort = Self.listen(listener, on: port) else {
      // The error reads `errno`, so the socket is closed after it is made.
      defer { close(listener) }
      throw SystemError("Cannot listen on \(SocketAddress(.loopback, port: port))")
    }
    address = SocketAddress(.loopback, port: boundPort)
    self.name = name
    self.listener = listener
    self.serve = serve
    try acceptor.withLock { thread in
      thread = try SystemThread(name: name) { [self] in acceptClients() }
    }
  }

  /// Returns the port that the socket has got, or nil if it has got none.
  private static func listen(_ socket: Int32, on port: UInt16) -> UInt16? {
    var enabled: Int32 = 1
    let optionSize = socklen_t(MemoryLayout<Int32>.size)
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &enabled, optionSize)
    // The accepted sockets inherit this.
    setsockopt(socket, Int32(IPPROTO_TCP), TCP_NODELAY, &enabled, optionSize)

    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = port.bigEndian
    address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    let isBound = withUnsafeMutablePointer(to: &address) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { generic in
        bind(socket, generic, size) == 0 && getsockname(socket, generic, &size) == 0
      }
    }
    guard isBound, Glibc.listen(socket, backlog) == 0 else { return nil }
    return address.sin_port.bigEndian
  }

  private func acceptClients() {
    while acceptor.withLock({ $0 != nil }) {
      let descriptor = accept(listener, nil, nil)
      if descriptor >= 0 {
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        admit(LineSocket(descriptor: descriptor))
      } else {
        usleep(Self.pauseAfterFailure)
      }
    }
  }

  /// A client for which no thread can be started is dropped.
  private func admit(_ socket: LineSocket) {
    let key = ObjectIdentifier(socket)
    connections.withLock { open in
      let thread = try? SystemThread(name: name) { [self] in
        serve(socket)
        connections.withLock { $0[key] = nil }
      }
      if let thread { open[key] = Connection(socket: socket, thread: thread) }
    }
  }

  func stop() async {
    guard let accepting = acceptor.withLock({ $0.take() }) else { return }
    // On Linux this ends a waiting `accept`.
    shutdown(listener, Int32(SHUT_RDWR))
    await accepting.join()
    close(listener)
    for connection in connections.withLock({ Array($0.values) }) {
      connection.socket.interrupt()
      await connection.thread.join()
    }
  }
}
