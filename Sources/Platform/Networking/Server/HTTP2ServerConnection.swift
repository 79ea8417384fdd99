import TocsinCNghttp2
import TocsinSupport

/// Serves HTTP/2 on one socket.
package final class HTTP2ServerConnection: HTTP2Session, ServerConnection {
  private final class Stream {
    var head = RequestHead(), headerBytes = 0
    var exchange: Exchange?
    var output = Bytes(), sent = 0, isOutputComplete = false
    var lastProgress: Double

    init(at now: Double) { lastProgress = now }
  }

  private let site: ConnectionSite
  private let headerList = HeaderList()
  private var streams: [Int32: Stream] = [:]
  private var idleSince: Double
  private var lingers = false

  /// For a mock: whatever it wants to remember about this connection.
  package var attachment: AnyObject?
  /// For a mock: hear nothing and say nothing, like a peer behind a dead link.
  package var isSilent = false

  package var hasClientCertificate: Bool { transport?.tls?.hasPeerCertificate ?? false }
  package var isClosed: Bool { transport?.isClosed ?? true }
  package var openStreams: Int { streams.count }

  init(_ transport: Transport, site: ConnectionSite) {
    (self.site, idleSince) = (site, transport.lastRead)
    super.init(on: transport.loop)
    let limits = site.limits
    start(
      over: transport, asServer: true,
      settings: [
        (NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, limits.streams),
        (NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, limits.headerBytes),
      ])
    nghttp2_session_set_local_window_size(handle, 0, 0, Int32(clamping: limits.connectionWindow))
  }

  var isWorking: Bool {
    streams.values.contains { $0.exchange?.hasWholeRequest == true && $0.exchange?.hasBegunAnswer == false }
  }

  package func setStreamLimit(_ limit: Int) { announce([(NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, limit)]) }

  /// Sends GOAWAY and leaves the socket open. Requests after `last` are dropped unanswered.
  package func goAway(after last: Exchange?, debugData: Bytes) {
    lingers = true
    let stream = last?.streamID ?? nghttp2_session_get_last_proc_stream_id(handle)
    nghttp2_submit_goaway(handle, 0, stream, NGHTTP2_NO_ERROR.rawValue, debugData, debugData.count)
    flushSoon()
  }

  override func received(_ bytes: UnsafeRawBufferPointer) { if !isSilent { super.received(bytes) } }

  override func header(_ name: UnsafeBufferPointer<UInt8>, _ value: UnsafeBufferPointer<UInt8>, on id: Int32) {
    let stream = streams[id] ?? Stream(at: loop.clock.uptime)
    streams[id] = stream
    stream.headerBytes += name.count + value.count + 32
    guard stream.headerBytes <= site.limits.headerBytes, stream.exchange == nil else { return }
    switch name.text {
    case ":method": stream.head.method = value.text
    case ":path": stream.head.target = value.text
    case ":authority": stream.head.headers.add("host", value.text)
    case ":scheme": break
    case let name: stream.head.headers.add(name, value.text)
    }
  }

  override func frame(_ frame: UnsafePointer<nghttp2_frame>) {
    let header = frame.pointee.hd
    guard let stream = streams[header.stream_id] else { return }
    if header.type == NGHTTP2_HEADERS.rawValue, stream.exchange == nil {
      let exchange = Exchange(stream.head, peer: site.peer, connection: self, streamID: header.stream_id)
      stream.exchange = exchange
      guard stream.headerBytes <= site.limits.headerBytes else {
        return exchange.respond(HTTP1Parser.oversized(site.limits.headerBytes))
      }
      site.handler(exchange)
    }
    if header.endsStream { stream.exchange?.deliver([], isLast: true) }
  }

  override func data(_ bytes: UnsafeBufferPointer<UInt8>, on id: Int32) {
    guard let stream = streams[id], let exchange = stream.exchange, exchange.onBody != nil else {
      nghttp2_session_consume(handle, id, bytes.count)
      return
    }
    stream.lastProgress = transport?.lastRead ?? 0
    exchange.deliver(Bytes(bytes), isLast: false)
  }

  override func streamClosed(_ id: Int32, code: UInt32) {
    let exchange = streams.removeValue(forKey: id)?.exchange
    if let unused = exchange?.unused, unused > 0 { nghttp2_session_consume_connection(handle, unused) }
    if streams.isEmpty { idleSince = loop.clock.uptime }
    exchange?.detach()
  }

  override func fill(_ buffer: UnsafeMutableRawBufferPointer, on id: Int32, tag: UnsafeMutableRawPointer?) -> (
    Int, isLast: Bool
  ) {
    guard let stream = streams[id] else { return (0, true) }
    let piece = stream.output[stream.sent...].prefix(buffer.count)
    piece.withUnsafeBytes(buffer.copyMemory)
    stream.sent += piece.count
    if !piece.isEmpty { stream.lastProgress = loop.clock.uptime }
    guard stream.sent == stream.output.count else { return (piece.count, false) }
    (stream.output, stream.sent) = ([], 0)
    if !stream.isOutputComplete { loop.later { stream.exchange?.becameWritable() } }
    return (piece.count, stream.isOutputComplete)
  }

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
    var provider = Self.bodyProvider()
    if length == 0 {
      nghttp2_submit_response(handle, exchange.streamID, fields.baseAddress, fields.count, nil)
    } else {
      nghttp2_submit_response(handle, exchange.streamID, fields.baseAddress, fields.count, &provider)
    }
  }

  func sendBody(for exchange: Exchange, _ bytes: Bytes, isLast: Bool) {
    guard let stream = streams[exchange.streamID] else { return }
    stream.output += bytes
    (stream.isOutputComplete, stream.lastProgress) = (isLast, loop.clock.uptime)
    // The rest of the request is dropped as it comes, so that the client can finish sending and read the answer.
    if isLast, !exchange.hasWholeRequest { exchange.used(exchange.unused) }
    nghttp2_session_resume_data(handle, exchange.streamID)
    flushSoon()
  }

  func bodyWasUsed(by exchange: Exchange, count: Int) {
    streams[exchange.streamID]?.lastProgress = loop.clock.uptime
    nghttp2_session_consume(handle, exchange.streamID, count)
    flushSoon()
  }

  func abort(_ exchange: Exchange) { reset(exchange.streamID) }

  private func reset(_ id: Int32) {
    nghttp2_submit_rst_stream(handle, 0, id, NGHTTP2_INTERNAL_ERROR.rawValue)
    flushSoon()
  }

  func drain() {
    goAway(after: nil, debugData: [])
    lingers = false
  }

  package func close() { loop.later { [self] in transport?.close() } }

  func tick(at now: Double) {
    let patience = site.limits.idleSeconds
    if streams.isEmpty, now - idleSince > patience { now - idleSince > patience + 1 ? close() : drain() }
    for (id, stream) in streams where now - stream.lastProgress > patience {
      let awaitsRequest = stream.exchange.map { !$0.hasWholeRequest && $0.unused == 0 } ?? true
      guard awaitsRequest || !stream.output.isEmpty else { continue }
      now - stream.lastProgress > patience + 1 ? close() : reset(id)
    }
  }

  override func ended() { if !lingers { super.ended() } }

  override func closed(reason: String?) {
    for stream in exchange(&streams, with: [:]).values { stream.exchange?.detach() }
    site.onClose()
  }
}
