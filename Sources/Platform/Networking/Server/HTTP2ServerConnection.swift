import TocsinCNghttp2
import TocsinSupport

/// Serves HTTP/2 on one socket.
package final class HTTP2ServerConnection: HTTP2Session, ServerConnection {
  /// One request, and what has yet to be sent of its answer.
  private final class Stream {
    var head = RequestHead()
    var headerBytes = 0
    /// The exchange is made once all headers have arrived.
    var exchange: Exchange?
    var output = Bytes()
    var outputBytesSent = 0
    var isOutputComplete = false
    /// The uptime when a byte of the request or of the answer last moved.
    var lastProgress: Double

    init(at now: Double) { lastProgress = now }

    /// Whether the handler has the whole request, and has not begun to answer.
    var isWithHandler: Bool {
      guard let exchange else { return false }
      return exchange.hasWholeRequest && !exchange.hasBegunAnswer
    }

    /// Whether the client has yet to send the rest of the request, or to take the answer.
    var isWaitingForClient: Bool {
      guard let exchange else { return true }
      return exchange.isWaitingForBody || !output.isEmpty
    }
  }

  /// The bytes that each header counts for beyond its name and value (RFC 9113, section 6.5.2).
  private static let headerOverhead = 32
  /// The seconds that an idle client gets to act on a GOAWAY or a reset before its socket is closed.
  private static let closingGrace = 1.0

  /// A mock keeps here whatever it wants to remember about this connection.
  package var attachment: AnyObject?
  /// A mock sets this to hear nothing and say nothing, like a peer behind a dead link.
  package var isSilent = false

  private let context: ConnectionContext
  private let headerList = HeaderList()
  private var streams: [Int32: Stream] = [:]
  /// The uptime when the last stream closed.
  private var idleSince: Double
  /// Whether the socket stays open after the session has ended.
  private var lingers = false

  init(_ transport: SocketTransport, context: ConnectionContext) {
    self.context = context
    idleSince = transport.lastRead
    super.init(on: transport.loop)

    let limits = context.limits
    let settings = [
      Setting(id: NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, value: limits.streams),
      Setting(id: NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, value: limits.headerBytes),
    ]
    start(over: transport, as: .server, settings: settings)
    let wholeConnection: Int32 = 0
    nghttp2_session_set_local_window_size(handle, 0, wholeConnection, Int32(clamping: limits.connectionWindow))
  }

  package var hasClientCertificate: Bool { transport?.tls?.hasPeerCertificate ?? false }

  package var isClosed: Bool { transport?.isClosed ?? true }

  package var openStreams: Int { streams.count }

  var isWorking: Bool { streams.values.contains(where: \.isWithHandler) }

  package func setStreamLimit(_ limit: Int) {
    announce([Setting(id: NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, value: limit)])
  }

  // MARK: Requests

  override func received(_ bytes: UnsafeRawBufferPointer) {
    guard !isSilent else { return }
    super.received(bytes)
  }

  override func receivedHeader(name: UnsafeBufferPointer<UInt8>, value: UnsafeBufferPointer<UInt8>, on streamID: Int32)
  {
    let stream = streams[streamID] ?? Stream(at: loop.clock.uptime)
    streams[streamID] = stream
    stream.headerBytes += name.count + value.count + Self.headerOverhead

    let isTrailer = stream.exchange != nil
    guard stream.headerBytes <= context.limits.headerBytes, !isTrailer else { return }
    switch name.text {
    case ":method": stream.head.method = value.text
    case ":path": stream.head.target = value.text
    case ":authority": stream.head.headers.add("host", value.text)
    case ":scheme": break
    case let name: stream.head.headers.add(name, value.text)
    }
  }

  override func receivedFrame(_ frame: UnsafePointer<nghttp2_frame>) {
    let header = frame.pointee.hd
    guard let stream = streams[header.stream_id] else { return }

    if header.type == NGHTTP2_HEADERS.rawValue, stream.exchange == nil {
      let exchange = Exchange(stream.head, peer: context.peer, connection: self, streamID: header.stream_id)
      stream.exchange = exchange
      let limit = context.limits.headerBytes
      guard stream.headerBytes <= limit else { return exchange.respond(.headersTooLarge(limit: limit)) }
      context.handler(exchange)
    }
    if header.endsStream { stream.exchange?.deliver([], isLast: true) }
  }

  override func receivedData(_ bytes: UnsafeBufferPointer<UInt8>, on streamID: Int32) {
    guard let stream = streams[streamID], let exchange = stream.exchange, exchange.onBody != nil else {
      // Nobody wants these bytes, so their part of the window is given back at once.
      nghttp2_session_consume(handle, streamID, bytes.count)
      return
    }
    stream.lastProgress = transport?.lastRead ?? 0
    exchange.deliver(Bytes(bytes), isLast: false)
  }

  func bodyWasUsed(by exchange: Exchange, count: Int) {
    streams[exchange.streamID]?.lastProgress = loop.clock.uptime
    nghttp2_session_consume(handle, exchange.streamID, count)
    flushSoon()
  }

  override func streamClosed(_ streamID: Int32, errorCode: UInt32) {
    let stream = streams.removeValue(forKey: streamID)
    if streams.isEmpty { idleSince = loop.clock.uptime }
    guard let exchange = stream?.exchange else { return }
    if exchange.unusedBytes > 0 { nghttp2_session_consume_connection(handle, exchange.unusedBytes) }
    exchange.detach()
  }

  // MARK: Answers

  func sendContinue(for exchange: Exchange) {
    headerList.removeAll()
    headerList.add(":status", "100".bytes)
    guard let fields = headerList.fields else { return }
    nghttp2_submit_headers(handle, 0, exchange.streamID, nil, fields.baseAddress, fields.count, nil)
  }

  func sendHead(for exchange: Exchange, status: Int, headers: Headers, length: Int?) {
    guard !isSilent else { return }
    headerList.removeAll()
    headerList.add(":status", String(status).bytes)
    for entry in headers.sanitized { headerList.add(named: entry.name, entry.value) }
    if let length, length > 0 { headerList.add("content-length", String(length).bytes, indexed: false) }
    guard let fields = headerList.fields else { return abort(exchange) }

    if length == 0 {
      nghttp2_submit_response(handle, exchange.streamID, fields.baseAddress, fields.count, nil)
    } else {
      var provider = Self.bodyProvider()
      nghttp2_submit_response(handle, exchange.streamID, fields.baseAddress, fields.count, &provider)
    }
  }

  func sendBody(for exchange: Exchange, _ bytes: Bytes, isLast: Bool) {
    guard let stream = streams[exchange.streamID] else { return }
    stream.output += bytes
    stream.isOutputComplete = isLast
    stream.lastProgress = loop.clock.uptime
    // The rest of the request is dropped as it comes, so that the client can finish sending and read the answer.
    if isLast, !exchange.hasWholeRequest { exchange.used(exchange.unusedBytes) }
    nghttp2_session_resume_data(handle, exchange.streamID)
    flushSoon()
  }

  override func fillBody(
    _ buffer: UnsafeMutableRawBufferPointer, on streamID: Int32, tag: UnsafeMutableRawPointer?
  ) -> BodyPiece {
    guard let stream = streams[streamID] else { return .end }
    let piece = stream.output[stream.outputBytesSent...].prefix(buffer.count)
    piece.withUnsafeBytes(buffer.copyMemory)
    stream.outputBytesSent += piece.count
    if !piece.isEmpty { stream.lastProgress = loop.clock.uptime }
    guard stream.outputBytesSent == stream.output.count else { return BodyPiece(count: piece.count, isLast: false) }

    stream.output = []
    stream.outputBytesSent = 0
    if !stream.isOutputComplete {
      loop.later { stream.exchange?.becameWritable() }
    }
    return BodyPiece(count: piece.count, isLast: stream.isOutputComplete)
  }

  func abort(_ exchange: Exchange) { reset(exchange.streamID) }

  private func reset(_ streamID: Int32) {
    nghttp2_submit_rst_stream(handle, 0, streamID, NGHTTP2_INTERNAL_ERROR.rawValue)
    flushSoon()
  }

  // MARK: Closing

  /// Sends GOAWAY and leaves the socket open. Requests after `last` are dropped unanswered.
  package func goAway(after last: Exchange?, debugData: Bytes) {
    lingers = true
    let lastStreamID = last?.streamID ?? nghttp2_session_get_last_proc_stream_id(handle)
    nghttp2_submit_goaway(handle, 0, lastStreamID, NGHTTP2_NO_ERROR.rawValue, debugData, debugData.count)
    flushSoon()
  }

  func drain() {
    goAway(after: nil, debugData: [])
    lingers = false
  }

  /// Closes once the events at hand are dealt with, since the caller may be inside one of nghttp2's callbacks.
  package func close() {
    loop.later { [self] in transport?.close() }
  }

  func tick(at now: Double) {
    let idleLimit = context.limits.idleSeconds
    let closeLimit = idleLimit + Self.closingGrace

    if streams.isEmpty {
      let idleSeconds = now - idleSince
      if idleSeconds > closeLimit {
        close()
      } else if idleSeconds > idleLimit {
        drain()
      }
    }
    for (streamID, stream) in streams {
      let stalledSeconds = now - stream.lastProgress
      guard stalledSeconds > idleLimit, stream.isWaitingForClient else { continue }
      if stalledSeconds > closeLimit {
        close()
      } else {
        reset(streamID)
      }
    }
  }

  override func sessionEnded() {
    if !lingers { super.sessionEnded() }
  }

  override func closed(reason: String?) {
    for stream in exchange(&streams, with: [:]).values { stream.exchange?.detach() }
    context.onClose()
  }
}
