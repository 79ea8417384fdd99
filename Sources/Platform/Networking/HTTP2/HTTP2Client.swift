import Glibc
import TocsinCNghttp2
import TocsinSupport

/// One outbound HTTP/2 connection. It queues nothing: a request is sent into a free stream or not at all.
package final class HTTP2Client: HTTP2Session, HTTP2Requester {
  /// One request and what has arrived of its answer.
  private struct Stream {
    var id: Int32 = 0
    var ticket: UInt64 = 0
    var sentAt = 0.0
    var body = Bytes()
    var bodyBytesSent = 0
    var status = 0
    var answer = Bytes()
    var retryAfter: String?
    /// Whether the delegate has yet to hear how the request ended.
    var isPending = false
  }

  /// Requests that are still unsent when the process wakes from a freeze of more seconds than this are dropped with
  /// their connection. By then another node may have sent a newer revision, which they must not follow.
  package static let longestFreeze = 5.0
  /// More streams would not be faster, and every open stream is a push that a crash repeats.
  private static let streamCeiling = 1000
  /// The bytes that are kept of an answer's body or of a GOAWAY's debug data.
  private static let answerLimit = 4096
  /// The bytes that are kept of a `retry-after` header, which holds a number or a date.
  private static let retryAfterLimit = 100

  package private(set) var state = HTTP2ClientState.connecting
  package private(set) var farewell: Bytes?

  /// The client holds its delegate until it closes.
  @exclusivity(unchecked) private var delegate: (any HTTP2ClientDelegate)?
  private var dialer: Dialer?
  private var liveness: Liveness
  /// The slots of this array are reused, so that a request allocates nothing.
  @exclusivity(unchecked) private var streams: [Stream] = []
  @exclusivity(unchecked) private var vacantSlots: [Int] = []
  @exclusivity(unchecked) private var peerStreamLimit = 0
  /// The uptime at the last read or tick, which saves asking the clock for each request.
  @exclusivity(unchecked) private var now: Double
  /// The uptime when the server last allowed at least one stream.
  private var streamsAllowedAt: Double
  private var isReviewQueued = false

  package init(_ destination: Destination, on loop: EventLoop, delegate: any HTTP2ClientDelegate) {
    let startedAt = loop.clock.uptime
    self.delegate = delegate
    now = startedAt
    streamsAllowedAt = startedAt
    liveness = Liveness(startedAt: startedAt)
    super.init(on: loop)
    dialer = Dialer(destination, on: loop) { [self] result in dialEnded(result) }
  }

  private func dialEnded(_ result: Result<SocketTransport, NetworkError>) {
    dialer = nil
    switch result {
    case .success(let transport):
      start(over: transport, as: .client, settings: [Setting(id: NGHTTP2_SETTINGS_ENABLE_PUSH, value: 0)])
    case .failure(let error):
      closed(reason: error.description)
    }
  }

  // MARK: Requests

  package var openStreams: Int { streams.count - vacantSlots.count }

  package var streamLimit: Int {
    guard state == .open, !liveness.isSuspect else { return 0 }
    return peerStreamLimit
  }

  package var freeStreams: Int { max(0, streamLimit - openStreams) }

  package func send(_ headers: HeaderList, body: Bytes, ticket: UInt64) -> Bool {
    guard let fields = headers.fields else { return false }
    return send(fields: fields, body: body, ticket: ticket)
  }

  func send(fields: UnsafeBufferPointer<nghttp2_nv>, body: Bytes, ticket: UInt64) -> Bool {
    if vacantSlots.isEmpty {
      vacantSlots.append(streams.count)
      streams.append(Stream())
    }
    if openStreams == 0 {
      now = loop.clock.uptime
      liveness.becameBusy(at: now)
    }

    let slot = vacantSlots.removeLast()
    let tag = Self.tag(forSlot: slot)
    var provider = Self.bodyProvider(tag: tag)
    let streamID = nghttp2_submit_request(handle, nil, fields.baseAddress, fields.count, &provider, tag)
    guard streamID > 0 else {
      // The connection has run out of stream ids.
      vacantSlots.append(slot)
      drain()
      return false
    }
    streams[slot] = Stream(id: streamID, ticket: ticket, sentAt: now, body: body, isPending: true)
    return true
  }

  /// nghttp2 keeps one pointer for each stream. This one is the slot plus one, since a null pointer means "none".
  @inline(__always) private static func tag(forSlot slot: Int) -> UnsafeMutableRawPointer? {
    UnsafeMutableRawPointer(bitPattern: slot + 1)
  }

  @inline(__always) private static func slot(forTag tag: UnsafeMutableRawPointer?) -> Int? {
    guard let tag else { return nil }
    return Int(bitPattern: tag) - 1
  }

  @inline(__always) private func slot(of streamID: Int32) -> Int? {
    Self.slot(forTag: nghttp2_session_get_stream_user_data(handle, streamID))
  }

  /// Tells the delegate how a request ended, unless it has been told already.
  @inline(__always) private func report(_ slot: Int, _ end: RequestEnd) {
    guard streams[slot].isPending else { return }
    streams[slot].isPending = false
    delegate?.request(streams[slot].ticket, ended: end)
  }

  // MARK: Deadlines

  package func tick() {
    now = loop.clock.uptime
    if state.isClosed { return }
    guard state != .connecting, let transport else { return enforceConnectTimeout() }

    if transport.isPastWriteDeadline, openStreams > 0 { return close(reason: "This server was frozen") }
    transport.writeDeadline = SystemClock().uptime + Self.longestFreeze

    switch liveness.check(at: now, lastRead: transport.lastRead, isBusy: openStreams > 0) {
    case .wait: break
    case .ping: nghttp2_submit_ping(handle, 0, nil)
    case .giveUp: return close(reason: "The connection went silent")
    }

    // A connection on which the server allows no stream for a long time is of no use.
    if peerStreamLimit > 0 { streamsAllowedAt = now }
    if now - streamsAllowedAt > Liveness.requestTimeout { drain() }

    cancelOverdueRequests()
    flush()
    reviewState()
  }

  private func enforceConnectTimeout() {
    guard liveness.isOverdueConnecting(at: now) else { return }
    let stage = dialer?.stage ?? "the server's HTTP/2 settings"
    close(reason: "Timed out waiting for \(stage)")
  }

  private func cancelOverdueRequests() {
    for slot in streams.indices where streams[slot].isPending {
      guard now - streams[slot].sentAt > Liveness.requestTimeout else { continue }
      nghttp2_submit_rst_stream(handle, 0, streams[slot].id, NGHTTP2_CANCEL.rawValue)
      report(slot, .lost(reason: "NoAnswer"))
    }
  }

  // MARK: Closing

  package func drain() {
    if state == .connecting { return close() }
    guard state == .open else { return }
    state = .draining
    loop.later { [self] in reviewState() }
  }

  package func close() { close(reason: nil) }

  private func close(reason: String?) {
    let unfinishedDialer = dialer.take()
    unfinishedDialer?.cancel()
    if let transport {
      transport.close(reason: reason)
    } else {
      closed(reason: reason)
    }
  }

  /// Closes the connection if it has finished draining, and lets the delegate look at it again.
  private func reviewState() {
    if state == .draining, !streams.contains(where: \.isPending) {
      nghttp2_session_terminate_session(handle, NGHTTP2_NO_ERROR.rawValue)
      flush()
      close()
    }
    delegate?.clientChanged()
  }

  /// Waits until the loop has read the answers at hand, so that the delegate refills all their streams in one write.
  private func reviewStateSoon() {
    guard !isReviewQueued else { return }
    isReviewQueued = true
    loop.later { [self] in
      isReviewQueued = false
      reviewState()
    }
  }

  override func sessionEnded() { close() }

  override func closed(reason: String?) {
    if state.isClosed { return }
    if reason == nil, state != .draining {
      state = .closed(reason: "The server closed the connection")
    } else {
      state = .closed(reason: reason)
    }

    // A delegate would answer the loss with a new connection, which a loop that is stopping cannot make.
    if !loop.isStopping {
      for slot in streams.indices { report(slot, .lost(reason: "ConnectionLost")) }
      delegate?.clientChanged()
    }
    delegate = nil
  }

  // MARK: The session's events

  override func received(_ bytes: UnsafeRawBufferPointer) {
    now = loop.clock.uptime
    liveness.heardFromPeer()
    let wasOpen = state == .open
    super.received(bytes)
    if wasOpen, state == .open {
      reviewStateSoon()
    } else {
      reviewState()
    }
  }

  override func receivedHeader(name: UnsafeBufferPointer<UInt8>, value: UnsafeBufferPointer<UInt8>, on streamID: Int32)
  {
    if name.first == UInt8(ascii: ":") {
      // nghttp2 has checked that the only pseudo-header is a status of three digits.
      guard let slot = slot(of: streamID) else { return }
      streams[slot].status = Self.number(fromDigits: value)
    } else if Self.isRetryAfter(name) {
      guard let slot = slot(of: streamID) else { return }
      streams[slot].retryAfter = value.prefix(Self.retryAfterLimit).text
    }
  }

  @inline(__always) private static func isRetryAfter(_ name: UnsafeBufferPointer<UInt8>) -> Bool {
    let expected = "retry-after".utf8
    return name.count == expected.count && name.elementsEqual(expected)
  }

  @inline(__always) private static func number(fromDigits digits: UnsafeBufferPointer<UInt8>) -> Int {
    var number = 0
    for digit in digits {
      number &*= 10
      number &+= Int(digit &- UInt8(ascii: "0"))
    }
    return number
  }

  override func receivedData(_ bytes: UnsafeBufferPointer<UInt8>, on streamID: Int32) {
    guard let slot = slot(of: streamID) else { return }
    let room = Self.answerLimit - streams[slot].answer.count
    streams[slot].answer += bytes.prefix(room)
  }

  override func receivedFrame(_ frame: UnsafePointer<nghttp2_frame>) {
    let header = frame.pointee.hd
    if header.endsStream, let slot = slot(of: header.stream_id) {
      let end = RequestEnd.answered(
        status: streams[slot].status, body: streams[slot].answer, retryAfter: streams[slot].retryAfter)
      report(slot, end)
    } else if header.type == NGHTTP2_SETTINGS.rawValue {
      receivedSettings()
    } else if header.type == NGHTTP2_GOAWAY.rawValue {
      receivedGoAway(frame.pointee.goaway)
    }
  }

  private func receivedSettings() {
    let announcedLimit = nghttp2_session_get_remote_settings(handle, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS)
    peerStreamLimit = min(Self.streamCeiling, Int(announcedLimit))
    if state == .connecting {
      state = .open
      streamsAllowedAt = now
    }
  }

  private func receivedGoAway(_ frame: nghttp2_goaway) {
    if farewell == nil {
      let debugData = UnsafeBufferPointer(start: frame.opaque_data, count: frame.opaque_data_len)
      farewell = Bytes(debugData.prefix(Self.answerLimit))
    }
    state = .draining
  }

  override func streamClosed(_ streamID: Int32, errorCode: UInt32) {
    guard let slot = slot(of: streamID) else { return }
    if streams[slot].isPending {
      let wasRefused = errorCode == NGHTTP2_REFUSED_STREAM.rawValue
      report(slot, wasRefused ? .refused : .lost(reason: "StreamReset"))
    }
    streams[slot].body = []
    vacantSlots.append(slot)
  }

  override func fillBody(
    _ buffer: UnsafeMutableRawBufferPointer, on streamID: Int32, tag: UnsafeMutableRawPointer?
  ) -> BodyPiece {
    guard let slot = Self.slot(forTag: tag) else { return .end }
    let body = streams[slot].body
    let start = streams[slot].bodyBytesSent
    let count = min(buffer.count, body.count - start)
    let end = start + count
    body.withUnsafeBytes { bytes in
      buffer.copyMemory(from: UnsafeRawBufferPointer(rebasing: bytes[start..<end]))
    }
    streams[slot].bodyBytesSent = end
    return BodyPiece(count: count, isLast: end == body.count)
  }
}
