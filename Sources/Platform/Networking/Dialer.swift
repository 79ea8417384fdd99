import Dispatch
import Glibc
import TocsinSupport

/// Where an HTTP/2 server is, and how to get there.
package struct Destination: Sendable {
  package var endpoint: Endpoint
  package var tls: TLSContext
  package var proxy: Endpoint?
  package var resolver: Resolver

  package init(
    _ endpoint: Endpoint, tls: TLSContext, proxy: Endpoint? = nil, resolver: @escaping Resolver = systemResolver
  ) {
    (self.endpoint, self.tls, self.proxy, self.resolver) = (endpoint, tls, proxy, resolver)
  }
}

/// Makes one connection: a fresh look-up, every address in turn, the proxy's tunnel if there is one, then TLS.
final class Dialer: TransportDelegate {
  /// How long one address may stay silent before the next is tried beside it (RFC 8305).
  private static let headStart = 0.25

  private let loop: EventLoop
  private let destination: Destination
  private var completion: ((Result<Transport, NetworkError>) -> Void)?
  private var addresses: [SocketAddress] = []
  private var attempts: [Int32: LoopHandle] = [:]
  private var stagger: LoopHandle?
  private var lastFailure = "No address was found"
  private var transport: Transport?
  private var proxyAnswer = Bytes()

  /// What is being waited for, to explain a timeout.
  private(set) var stage: String

  /// `completion` is never called before this returns.
  init(_ destination: Destination, on loop: EventLoop, completion: @escaping (Result<Transport, NetworkError>) -> Void)
  {
    (self.loop, self.destination, self.completion) = (loop, destination, completion)
    let hop = destination.proxy ?? destination.endpoint
    stage = "the look-up of \(hop.host)"
    let dialer = LoopBound(self, on: loop)
    DispatchQueue(label: "resolver").async {
      let found = Result { try destination.resolver(hop.host, hop.port) }
      dialer.execute { $0.resolved(found, hop: hop) }
    }
  }

  func cancel() {
    completion = nil
    endAttempts()
    transport?.close()
  }

  private func resolved(_ found: Result<[SocketAddress], any Error>, hop: Endpoint) {
    do { addresses = try found.get() } catch { return fail("\(error)") }
    stage = "a connection to \(hop.hostAndPort)"
    tryNextAddress()
  }

  private func tryNextAddress() {
    stagger?.cancel()
    while completion != nil, !addresses.isEmpty {
      let address = addresses.removeFirst()
      do {
        let socket = try address.openSocket()
        guard address.withSystemForm({ connect(socket, $0, $1) }) == 0 || errno == EINPROGRESS else {
          defer { Glibc.close(socket) }
          throw SystemError("Cannot connect to \(address)")
        }
        attempts[socket] = loop.watch(socket) { [self] _ in attemptEnded(socket, address) }
        attempts[socket]?.want(read: false, write: true)
        stagger = loop.after(Self.headStart, tryNextAddress)
        return
      } catch { lastFailure = "\(error)" }
    }
    if attempts.isEmpty { fail(lastFailure) }
  }

  private func attemptEnded(_ socket: Int32, _ address: SocketAddress) {
    attempts.removeValue(forKey: socket)?.cancel()
    let code = pendingError(on: socket)
    guard code == 0 else {
      Glibc.close(socket)
      lastFailure =
        SystemError("Cannot connect to \(destination.proxy == nil ? "" : "the proxy ")\(address)", code: code)
        .description
      return tryNextAddress()
    }
    endAttempts()
    transport = Transport(socket: socket, on: loop)
    transport?.delegate = self
    guard let proxy = destination.proxy else { return secure() }
    let target = destination.endpoint.hostAndPort
    let login = proxy.credentials.map { "Proxy-Authorization: Basic \($0.bytes.base64)\r\n" } ?? ""
    stage = "the proxy \(proxy.hostAndPort) to answer CONNECT"
    transport?.write("CONNECT \(target) HTTP/1.1\r\nHost: \(target)\r\n\(login)\r\n".bytes)
    transport?.flush()
  }

  private func endAttempts() {
    stagger?.cancel()
    for (socket, watch) in exchange(&attempts, with: [:]) {
      watch.cancel()
      Glibc.close(socket)
    }
  }

  private func secure() {
    guard let transport else { return }
    stage = "the TLS handshake with \(destination.endpoint.hostAndPort)"
    transport.startTLS(destination.tls, host: destination.endpoint.host) { [self] in
      guard transport.tls?.negotiatedProtocol == "h2" else {
        return fail("\(destination.endpoint.hostAndPort) does not offer HTTP/2")
      }
      self.transport = nil
      exchange(&completion, with: nil)?(.success(transport))
    }
  }

  private func fail(_ reason: String) {
    let completion = completion
    cancel()
    completion?(.failure(NetworkError(reason)))
  }

  func received(_ bytes: UnsafeRawBufferPointer) {
    proxyAnswer += bytes
    guard proxyAnswer.firstRange(of: [13, 10, 13, 10]) != nil || proxyAnswer.count > 16384 else { return }
    let status = proxyAnswer.prefix { $0 != 13 }.text
    guard status.hasPrefix("HTTP/1."), status.dropFirst(9).hasPrefix("2") else {
      return fail("The proxy answered CONNECT with \(status.quoted)")
    }
    loop.later { [self] in if completion != nil { secure() } }
  }

  func drained() {}

  func peerFinished() { transport?.close() }

  func closed(reason: String?) { fail(reason ?? "The connection closed while waiting for \(stage)") }
}
