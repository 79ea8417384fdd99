import Glibc
import TocsinSupport

/// Whoever speaks a protocol over a `SocketTransport`.
protocol SocketTransportDelegate: AnyObject {
  /// The bytes are valid only during the call.
  func received(_ bytes: UnsafeRawBufferPointer)
  /// Everything that was written has gone to the kernel.
  func drained()
  /// The peer will send no more. It may still read.
  func peerFinished()
  /// This is the last call that the delegate gets. `reason` is nil after an orderly end.
  func closed(reason: String?)
}

/// A connected socket, with or without TLS. Writes are gathered until `flush`.
final class SocketTransport: LoopResource {
  /// The most reads in one turn, so that one busy peer cannot hold the loop.
  private static let readsPerTurn = 64
  /// The seconds that `finish` gives the peer to close its side.
  private static let lingerSeconds = 5.0

  let loop: EventLoop
  /// The transport holds its delegate until it closes.
  var delegate: (any SocketTransportDelegate)?
  private(set) var tls: TLSSession?
  private(set) var isClosed = false
  /// The uptime when a byte was last read.
  private(set) var lastRead: Double
  /// The uptime when a byte was last written.
  private(set) var lastWrite: Double
  /// An uptime on the machine's own clock. Once it has passed, the transport closes where it would have written.
  var writeDeadline: Double?

  /// The delegate turns this off to push back on a peer that sends faster than its bytes are used.
  var isReading = true {
    didSet {
      guard isReading != oldValue else { return }
      updateWatch()
      if isReading, tls?.hasBuffered == true { loop.later(read) }
    }
  }

  private let socket: Int32
  private var watch: LoopHandle?
  private var output = Bytes()
  /// How many bytes at the start of `output` have gone to the kernel.
  private var sent = 0
  private var afterHandshake: (() -> Void)?
  /// Whether TLS has to write before it can go on with the handshake or with reading.
  private var tlsNeedsWrite = false
  private var hasPeerFinished = false
  private var isFinishing = false

  init(socket: Int32, on loop: EventLoop) {
    self.socket = socket
    self.loop = loop
    lastRead = loop.clock.uptime
    lastWrite = lastRead
    enableOption(TCP_NODELAY, level: Int32(IPPROTO_TCP), on: socket)
    watch = loop.watch(socket) { [self] readiness in handle(readiness) }
    updateWatch()
    loop.register(self)
  }

  /// How many bytes were written and have not yet gone to the kernel.
  var unsent: Int { output.count - sent }

  var isPastWriteDeadline: Bool {
    guard let writeDeadline else { return false }
    return SystemClock().uptime > writeDeadline
  }

  private var isShakingHands: Bool { afterHandshake != nil }

  // MARK: Events

  private func handle(_ readiness: Readiness) {
    if isShakingHands {
      continueHandshake()
    } else if readiness.isReadable || tlsNeedsWrite {
      read()
    }
    if readiness.isWritable { flush() }
    if readiness.hasFailed, !isClosed {
      let error = SystemError("The connection broke", code: pendingError(on: socket))
      close(reason: error.description)
    }
  }

  private func updateWatch() {
    let wantsRead = isReading && !hasPeerFinished
    let hasOutput = unsent > 0 && !isShakingHands
    watch?.want(read: wantsRead, write: hasOutput || tlsNeedsWrite)
  }

  // MARK: TLS

  /// Starts the handshake: as a client if there is a `host` to verify, and otherwise as a server.
  func startTLS(_ context: TLSContext, host: String?, then: @escaping () -> Void) {
    do {
      tls = try TLSSession(context, socket: socket, host: host)
    } catch {
      return close(reason: "\(error)")
    }
    afterHandshake = then
    continueHandshake()
  }

  private func continueHandshake() {
    guard let tls else { return }
    switch tls.handshake() {
    case .done:
      let completion = afterHandshake.take()
      completion?()
      read()
    case .needsRead:
      tlsNeedsWrite = false
      updateWatch()
    case .needsWrite:
      tlsNeedsWrite = true
      updateWatch()
    case .ended:
      close(reason: "The peer closed the connection during the TLS handshake")
    case .failed(let reason):
      close(reason: reason)
    }
  }

  // MARK: Reading

  private func read() {
    tlsNeedsWrite = false
    defer { updateWatch() }

    let buffer = loop.readBuffer
    for _ in 0..<Self.readsPerTurn {
      guard !isClosed, isReading, !hasPeerFinished else { return }
      switch readOnce(into: buffer) {
      case .done(let count):
        lastRead = loop.clock.uptime
        if !isFinishing { delegate?.received(UnsafeRawBufferPointer(rebasing: buffer[..<count])) }
        guard tls?.hasBuffered == true else { return }
      case .needsRead:
        return
      case .needsWrite:
        tlsNeedsWrite = true
        return
      case .ended:
        endInput()
      case .failed(let reason):
        return close(reason: reason)
      }
    }
    loop.later(read)
  }

  private func readOnce(into buffer: UnsafeMutableRawBufferPointer) -> SocketResult {
    if let tls { return tls.read(into: buffer) }
    return SocketResult(systemCall: recv(socket, buffer.baseAddress, buffer.count, 0))
  }

  private func endInput() {
    hasPeerFinished = true
    if !isFinishing {
      delegate?.peerFinished()
    } else if unsent == 0 {
      close()
    }
  }

  // MARK: Writing

  func write(_ bytes: UnsafeRawBufferPointer) { output.append(contentsOf: bytes) }

  func write(_ bytes: Bytes) { output += bytes }

  /// Sends as much as the kernel takes. The rest follows when the socket is writable again.
  func flush() {
    guard !isClosed, !isShakingHands, unsent > 0 else { return }
    // OpenSSL writes each record by itself. A corked socket joins them into fewer packets, which cost both ends less.
    let hasSeveralRecords = tls != nil && unsent > TLSSession.recordSize
    if hasSeveralRecords { enableOption(TCP_CORK, level: Int32(IPPROTO_TCP), on: socket) }
    writeUnsent()
    guard !isClosed else { return }
    if hasSeveralRecords { disableOption(TCP_CORK, level: Int32(IPPROTO_TCP), on: socket) }

    // Removing the sent bytes moves all the others, so it waits until those are the smaller part.
    if sent > unsent {
      output.removeFirst(sent)
      sent = 0
    }
    updateWatch()

    guard unsent == 0 else { return }
    if isFinishing {
      endOutput()
    } else {
      delegate?.drained()
    }
  }

  /// Writes until the kernel takes no more, and closes the transport if that fails.
  private func writeUnsent() {
    while unsent > 0 {
      guard !isPastWriteDeadline else { return close(reason: "This server was frozen") }
      let result = output[sent...].withUnsafeBytes { writeOnce($0) }
      switch result {
      case .done(let count):
        sent += count
        lastWrite = loop.clock.uptime
      case .needsRead, .needsWrite:
        return
      case .ended:
        return close(reason: "The peer closed the connection")
      case .failed(let reason):
        return close(reason: reason)
      }
    }
  }

  private func writeOnce(_ bytes: UnsafeRawBufferPointer) -> SocketResult {
    if let tls { return tls.write(bytes) }
    return SocketResult(systemCall: send(socket, bytes.baseAddress, bytes.count, 0))
  }

  // MARK: Closing

  /// Sends what is written, then waits for the peer to close. Closing with input unread would reset the connection,
  /// and could destroy the last answer on its way.
  func finish() {
    guard !isFinishing, !isClosed else { return }
    isFinishing = true
    isReading = true
    if unsent > 0 {
      flush()
    } else {
      endOutput()
    }
  }

  private func endOutput() {
    tls?.sendCloseNotify()
    shutdown(socket, Int32(SHUT_WR))
    if hasPeerFinished {
      close()
    } else {
      loop.after(Self.lingerSeconds) { [weak self] in self?.close() }
    }
  }

  /// Closes the socket at once. Whatever is unsent is lost.
  func close(reason: String? = nil) {
    guard !isClosed else { return }
    isClosed = true
    watch?.cancel()
    watch = nil
    Glibc.close(socket)
    afterHandshake = nil
    loop.unregister(self)

    let lastDelegate = delegate.take()
    lastDelegate?.closed(reason: reason)
  }

  func loopWillStop() { close(reason: "The event loop stopped") }
}
