import Glibc
import TocsinSupport

/// Whoever speaks a protocol over a `Transport`.
protocol TransportDelegate: AnyObject {
  /// The bytes are valid only during the call.
  func received(_ bytes: UnsafeRawBufferPointer)
  /// Everything that was written has gone to the kernel.
  func drained()
  /// The peer will send no more. It may still read.
  func peerFinished()
  /// The last call. `reason` is nil after an orderly end.
  func closed(reason: String?)
}

/// A connected socket, with or without TLS. Writes are gathered until `flush`.
final class Transport {
  let loop: EventLoop
  /// Held until the transport closes.
  var delegate: (any TransportDelegate)?
  private(set) var tls: TLSSession?
  private(set) var isClosed = false
  /// Uptime when a byte last moved, each way.
  private(set) var lastRead: Double, lastWrite: Double

  private let socket: Int32
  private var watch: LoopHandle?
  private var output = Bytes(), sent = 0
  private var afterHandshake: (() -> Void)?
  private var tlsNeedsWrite = false, hasEnded = false, isFinishing = false

  /// Turned off to push back on a peer that sends faster than its bytes are used.
  var isReading = true {
    didSet {
      guard isReading != oldValue else { return }
      updateWatch()
      if isReading, tls?.hasBuffered == true { loop.later(read) }
    }
  }

  /// An uptime on the machine's own clock. Once it has passed, the transport closes where it would have written.
  var writeDeadline: Double?

  var isPastWriteDeadline: Bool { writeDeadline.map { SystemClock().uptime > $0 } ?? false }

  var unsent: Int { output.count - sent }

  init(socket: Int32, on loop: EventLoop) {
    (self.socket, self.loop) = (socket, loop)
    (lastRead, lastWrite) = (loop.clock.uptime, loop.clock.uptime)
    enable(TCP_NODELAY, level: Int32(IPPROTO_TCP), on: socket)
    watch = loop.watch(socket) { [self] in ready($0) }
    updateWatch()
  }

  func startTLS(_ context: TLSContext, host: String?, then: @escaping () -> Void) {
    do { tls = try TLSSession(context, socket: socket, host: host) } catch { return close(reason: "\(error)") }
    afterHandshake = then
    shakeHands()
  }

  func write(_ bytes: UnsafeRawBufferPointer) { output.append(contentsOf: bytes) }

  func write(_ bytes: Bytes) { output += bytes }

  func flush() {
    guard !isClosed, afterHandshake == nil, unsent > 0 else { return }
    writing: while unsent > 0 {
      guard !isPastWriteDeadline else { return close(reason: "This server was frozen") }
      let step = output[sent...].withUnsafeBytes { tls?.write($0) ?? plain(send(socket, $0.baseAddress, $0.count, 0)) }
      switch step {
      case .done(let count): (sent, lastWrite) = (sent + count, loop.clock.uptime)
      case .needsRead, .needsWrite: break writing
      case .ended: return close(reason: "The peer closed the connection")
      case .failed(let reason): return close(reason: reason)
      }
    }
    if sent > unsent {
      output.removeFirst(sent)
      sent = 0
    }
    updateWatch()
    guard unsent == 0 else { return }
    if isFinishing { endOutput() } else { delegate?.drained() }
  }

  /// Sends what is written, then waits for the peer to close. Closing with input unread would reset the connection,
  /// and could destroy the last answer on its way.
  func finish() {
    guard !isFinishing, !isClosed else { return }
    (isFinishing, isReading) = (true, true)
    if unsent > 0 { flush() } else { endOutput() }
  }

  private func endOutput() {
    tls?.sayGoodbye()
    shutdown(socket, Int32(SHUT_WR))
    if hasEnded { close() } else { loop.after(5) { [weak self] in self?.close() } }
  }

  func close(reason: String? = nil) {
    guard !isClosed else { return }
    isClosed = true
    watch?.cancel()
    Glibc.close(socket)
    (watch, afterHandshake) = (nil, nil)
    exchange(&delegate, with: nil)?.closed(reason: reason)
  }

  private func ready(_ readiness: Readiness) {
    if afterHandshake != nil { shakeHands() } else if readiness.isReadable || tlsNeedsWrite { read() }
    if readiness.isWritable { flush() }
    if readiness.hasFailed, !isClosed {
      close(reason: SystemError("The connection broke", code: pendingError(on: socket)).description)
    }
  }

  private func shakeHands() {
    guard let step = tls?.handshake() else { return }
    switch step {
    case .done:
      exchange(&afterHandshake, with: nil)?()
      read()
    case .needsRead, .needsWrite:
      if case .needsWrite = step { tlsNeedsWrite = true } else { tlsNeedsWrite = false }
      updateWatch()
    case .ended: close(reason: "The peer closed the connection during the TLS handshake")
    case .failed(let reason): close(reason: reason)
    }
  }

  private func read() {
    tlsNeedsWrite = false
    defer { updateWatch() }
    let buffer = loop.readBuffer
    // A bounded number of rounds, so that one busy peer cannot hold the loop.
    for _ in 0..<64 {
      guard !isClosed, isReading, !hasEnded else { return }
      switch tls?.read(into: buffer) ?? plain(recv(socket, buffer.baseAddress, buffer.count, 0)) {
      case .done(let count):
        lastRead = loop.clock.uptime
        if !isFinishing { delegate?.received(UnsafeRawBufferPointer(rebasing: buffer[..<count])) }
        guard tls?.hasBuffered == true else { return }
      case .needsRead: return
      case .needsWrite:
        tlsNeedsWrite = true
        return
      case .ended:
        hasEnded = true
        if !isFinishing { delegate?.peerFinished() } else if unsent == 0 { close() }
      case .failed(let reason): return close(reason: reason)
      }
    }
    loop.later(read)
  }

  private func plain(_ result: Int) -> Step {
    if result >= 0 { return result == 0 ? .ended : .done(result) }
    return errno == EAGAIN || errno == EINTR ? .needsRead : .failed(SystemError("The connection broke").description)
  }

  private func updateWatch() {
    watch?.want(read: isReading && !hasEnded, write: tlsNeedsWrite || (unsent > 0 && afterHandshake == nil))
  }
}
