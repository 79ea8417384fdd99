import Dispatch
import Glibc
import TocsinSupport

/// Makes one connection: a fresh look-up, every address in turn, the proxy's tunnel if there is one, then TLS.
final class Dialer: SocketTransportDelegate, LoopResource {
  typealias Completion = (Result<SocketTransport, NetworkError>) -> Void

  /// The seconds that one address may stay silent before the next is tried beside it (RFC 8305).
  private static let headStart = 0.25
  /// The bytes after which the dialer stops waiting for the end of a proxy's answer.
  private static let proxyAnswerLimit = 16384

  /// What the dialer is waiting for, to explain a timeout.
  private(set) var stage: String

  private let loop: EventLoop
  private let destination: Destination
  /// The completion is nil once the dialer has succeeded, failed or been cancelled.
  private var completion: Completion?
  private var untriedAddresses: [SocketAddress] = []
  /// The watch of each socket that is still connecting.
  private var attempts: [Int32: LoopHandle] = [:]
  private var nextAttemptTimer: LoopHandle?
  private var lastFailure = "No address was found"
  private var transport: SocketTransport?
  private var proxyAnswer = Bytes()

  /// `completion` is never called before this returns.
  init(_ destination: Destination, on loop: EventLoop, completion: @escaping Completion) {
    self.loop = loop
    self.destination = destination
    self.completion = completion
    stage = "the look-up of \(destination.firstHop.host)"
    loop.register(self)
    lookUp()
  }

  /// Closes whatever is open. The completion is not called.
  func cancel() {
    completion = nil
    loop.unregister(self)
    endAttempts()
    transport?.close()
  }

  func loopWillStop() { fail("The event loop stopped") }

  private func succeed(with transport: SocketTransport) {
    self.transport = nil
    loop.unregister(self)
    let completion = completion.take()
    completion?(.success(transport))
  }

  private func fail(_ reason: String) {
    let completion = completion
    cancel()
    completion?(.failure(NetworkError(reason)))
  }

  // MARK: The look-up

  private func lookUp() {
    let dialer = LoopBound(self, on: loop)
    DispatchQueue(label: "resolver").async { [destination] in
      let hop = destination.firstHop
      let addresses = Result { try destination.resolver(hop.host, hop.port) }
      dialer.execute { $0.lookUpEnded(addresses) }
    }
  }

  private func lookUpEnded(_ result: Result<[SocketAddress], any Error>) {
    switch result {
    case .success(let addresses):
      untriedAddresses = addresses
      stage = "a connection to \(destination.firstHop.hostAndPort)"
      tryNextAddress()
    case .failure(let error):
      fail("\(error)")
    }
  }

  // MARK: TCP

  private func tryNextAddress() {
    nextAttemptTimer?.cancel()
    while completion != nil, !untriedAddresses.isEmpty {
      do {
        try startAttempt(to: untriedAddresses.removeFirst())
        nextAttemptTimer = loop.after(Self.headStart, tryNextAddress)
        return
      } catch {
        lastFailure = "\(error)"
      }
    }
    if attempts.isEmpty { fail(lastFailure) }
  }

  private func startAttempt(to address: SocketAddress) throws {
    let socket = try address.openSocket()
    let result = address.withSystemForm { connect(socket, $0, $1) }
    guard result == 0 || errno == EINPROGRESS else {
      // The error reads `errno`, so the socket is closed after it is made.
      defer { Glibc.close(socket) }
      throw SystemError("Cannot connect to \(address)")
    }
    let watch = loop.watch(socket) { [self] _ in attemptEnded(socket, to: address) }
    attempts[socket] = watch
    watch.want(read: false, write: true)
  }

  private func attemptEnded(_ socket: Int32, to address: SocketAddress) {
    attempts.removeValue(forKey: socket)?.cancel()
    let code = pendingError(on: socket)
    guard code == 0 else {
      Glibc.close(socket)
      let peer = destination.proxy == nil ? "\(address)" : "the proxy \(address)"
      lastFailure = SystemError("Cannot connect to \(peer)", code: code).description
      return tryNextAddress()
    }

    endAttempts()
    transport = SocketTransport(socket: socket, on: loop)
    transport?.delegate = self
    if let proxy = destination.proxy {
      requestTunnel(through: proxy)
    } else {
      startTLS()
    }
  }

  private func endAttempts() {
    nextAttemptTimer?.cancel()
    for (socket, watch) in exchange(&attempts, with: [:]) {
      watch.cancel()
      Glibc.close(socket)
    }
  }

  // MARK: The proxy's tunnel

  private func requestTunnel(through proxy: Endpoint) {
    stage = "the proxy \(proxy.hostAndPort) to answer CONNECT"
    let target = destination.endpoint.hostAndPort
    var request = "CONNECT \(target) HTTP/1.1\r\nHost: \(target)\r\n"
    if let credentials = proxy.credentials {
      request += "Proxy-Authorization: Basic \(credentials.bytes.base64)\r\n"
    }
    request += "\r\n"
    transport?.write(request.bytes)
    transport?.flush()
  }

  /// Reads the proxy's answer, which is all that comes before TLS.
  func received(_ bytes: UnsafeRawBufferPointer) {
    proxyAnswer += bytes
    let isComplete = proxyAnswer.firstRange(of: "\r\n\r\n".bytes) != nil
    guard isComplete || proxyAnswer.count > Self.proxyAnswerLimit else { return }

    let statusLine = proxyAnswer.prefix { $0 != UInt8(ascii: "\r") }.text
    let status = statusLine.dropFirst("HTTP/1.1 ".count)
    guard statusLine.hasPrefix("HTTP/1."), status.hasPrefix("2") else {
      return fail("The proxy answered CONNECT with \(statusLine.quoted)")
    }
    loop.later { [self] in
      if completion != nil { startTLS() }
    }
  }

  func drained() {}

  func peerFinished() { transport?.close() }

  func closed(reason: String?) {
    fail(reason ?? "The connection closed while waiting for \(stage)")
  }

  // MARK: TLS

  private func startTLS() {
    guard let transport else { return }
    let server = destination.endpoint
    stage = "the TLS handshake with \(server.hostAndPort)"
    transport.startTLS(destination.tls, host: server.host) { [self] in
      if transport.tls?.hasNegotiatedHTTP2 == true {
        succeed(with: transport)
      } else {
        fail("\(server.hostAndPort) does not offer HTTP/2")
      }
    }
  }
}
