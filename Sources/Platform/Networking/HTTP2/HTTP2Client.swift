import Glibc
import TocsinCNghttp2
import TocsinSupport

/// How a request ended. Every request ends exactly once.
package enum RequestEnd {
  case answered(status: Int, body: Bytes, retryAfter: String?)
  /// The server says that it did not act on the request.
  case refused
  /// There will be no answer, and the server may or may not have acted.
  case lost(reason: String)
}

package protocol HTTP2ClientDelegate: AnyObject {
  func client(_ client: HTTP2Client, request ticket: UInt64, ended end: RequestEnd)
  /// The state or the number of free streams may have changed.
  func clientChanged(_ client: HTTP2Client)
}

/// One outbound HTTP/2 connection. It queues nothing: a request is sent into a free stream or not at all.
package final class HTTP2Client: HTTP2Session {
  package enum State: Equatable {
    case connecting, open
    /// No new requests; the open ones may still be answered.
    case draining
    case closed(reason: String?)
  }

  private struct Stream {
    var id: Int32 = 0
    var ticket: UInt64 = 0
    var sentAt = 0.0
    var body = Bytes(), bodySent = 0
    var status = 0, answer = Bytes()
    var retryAfter: String?
    /// Whether the delegate has yet to hear how it ended.
    var isOwed = false
  }

  /// Requests that are still unsent when the process wakes from a longer freeze are dropped with their connection. By
  /// then another node may have sent a newer revision, which they must not follow.
  package static let longestFreeze = 5.0
  /// More would not be faster, and every open stream is a push that a crash repeats.
  private static let streamCeiling = 1000
  private static let answerLimit = 4096

  package private(set) var state = State.connecting
  /// The debug data of the first GOAWAY, if one came.
  package private(set) var farewell: Bytes?
  private let delegate: any HTTP2ClientDelegate
  private var dialer: Dialer?
  private var liveness: Liveness
  @exclusivity(unchecked) private var streams: [Stream] = []
  @exclusivity(unchecked) private var vacant: [Int] = []
  @exclusivity(unchecked) private var peerLimit = 0
  @exclusivity(unchecked) private var now: Double
  /// When the server last allowed a stream.
  private var allowedAt: Double

  package init(_ destination: Destination, on loop: EventLoop, delegate: any HTTP2ClientDelegate) {
    self.delegate = delegate
    (now, allowedAt) = (loop.clock.uptime, loop.clock.uptime)
    liveness = Liveness(startedAt: now)
    super.init(on: loop)
    dialer = Dialer(destination, on: loop) { [self] result in
      dialer = nil
      switch result {
      case .success(let transport):
        start(over: transport, asServer: false, settings: [(NGHTTP2_SETTINGS_ENABLE_PUSH, 0)])
      case .failure(let error): closed(reason: error.description)
      }
    }
  }

  package var openStreams: Int { streams.count - vacant.count }

  /// How many requests may be open at once. None while the peer is suspected of being gone.
  package var streamLimit: Int { state == .open && !liveness.isSuspect ? peerLimit : 0 }

  package var freeStreams: Int { max(0, streamLimit - openStreams) }

  /// Queues a request until `flush`. False if it was not taken, and the delegate will not hear of it.
  package func send(_ headers: HeaderList, body: Bytes, ticket: UInt64) -> Bool {
    guard let fields = headers.fields else { return false }
    if vacant.isEmpty {
      vacant.append(streams.count)
      streams.append(Stream())
    }
    if openStreams == 0 {
      now = loop.clock.uptime
      liveness.becameBusy(at: now)
    }
    let slot = vacant.removeLast()
    let tag = UnsafeMutableRawPointer(bitPattern: slot + 1)
    var provider = Self.bodyProvider(tag: tag)
    let id = nghttp2_submit_request(handle, nil, fields.baseAddress, fields.count, &provider, tag)
    guard id > 0 else {
      // Stream ids have run out.
      vacant.append(slot)
      drain()
      return false
    }
    streams[slot] = Stream(id: id, ticket: ticket, sentAt: now, body: body, isOwed: true)
    return true
  }

  /// Takes no more requests, and closes once the open ones have ended.
  package func drain() {
    if state == .connecting { return close() }
    guard state == .open else { return }
    state = .draining
    loop.later { [self] in settle() }
  }

  /// Closes now. Open requests are lost.
  package func close(reason: String? = nil) {
    exchange(&dialer, with: nil)?.cancel()
    if let transport { transport.close(reason: reason) } else { closed(reason: reason) }
  }

  /// Enforces the deadlines. Call it several times a second.
  package func tick() {
    now = loop.clock.uptime
    if case .closed = state { return }
    guard state != .connecting, let transport else {
      let stage = dialer?.stage ?? "the server's HTTP/2 settings"
      return liveness.isOverdueConnecting(at: now) ? close(reason: "Timed out waiting for \(stage)") : ()
    }
    if transport.isPastWriteDeadline, openStreams > 0 { return close(reason: "This server was frozen") }
    transport.writeDeadline = SystemClock().uptime + Self.longestFreeze
    switch liveness.check(at: now, lastRead: transport.lastRead, isBusy: openStreams > 0) {
    case .wait: break
    case .ping: nghttp2_submit_ping(handle, 0, nil)
    case .giveUp: return close(reason: "The connection went silent")
    }
    if peerLimit > 0 { allowedAt = now }
    if now - allowedAt > Liveness.requestTimeout { drain() }
    for slot in streams.indices where streams[slot].isOwed && now - streams[slot].sentAt > Liveness.requestTimeout {
      nghttp2_submit_rst_stream(handle, 0, streams[slot].id, NGHTTP2_CANCEL.rawValue)
      report(slot, .lost(reason: "NoAnswer"))
    }
    flush()
    settle()
  }

  private func settle() {
    if state == .draining, !streams.contains(where: \.isOwed) {
      nghttp2_session_terminate_session(handle, NGHTTP2_NO_ERROR.rawValue)
      flush()
      close()
    }
    delegate.clientChanged(self)
  }

  @inline(__always) private func report(_ slot: Int, _ end: RequestEnd) {
    guard streams[slot].isOwed else { return }
    streams[slot].isOwed = false
    delegate.client(self, request: streams[slot].ticket, ended: end)
  }

  @inline(__always) private func slot(of stream: Int32) -> Int? {
    nghttp2_session_get_stream_user_data(handle, stream).map { Int(bitPattern: $0) - 1 }
  }

  override func received(_ bytes: UnsafeRawBufferPointer) {
    now = loop.clock.uptime
    liveness.heard()
    super.received(bytes)
    settle()
  }

  override func header(_ name: UnsafeBufferPointer<UInt8>, _ value: UnsafeBufferPointer<UInt8>, on stream: Int32) {
    if name.count == 11, name.elementsEqual("retry-after".utf8), let slot = slot(of: stream) {
      streams[slot].retryAfter = value.prefix(100).text
    }
    // nghttp2 has checked that the only pseudo-header is a status of three digits.
    guard name.first == UInt8(ascii: ":"), let slot = slot(of: stream) else { return }
    streams[slot].status = value.reduce(0) { $0 &* 10 &+ Int($1 &- 48) }
  }

  override func data(_ bytes: UnsafeBufferPointer<UInt8>, on stream: Int32) {
    guard let slot = slot(of: stream) else { return }
    streams[slot].answer += bytes.prefix(Self.answerLimit - streams[slot].answer.count)
  }

  override func frame(_ frame: UnsafePointer<nghttp2_frame>) {
    let head = frame.pointee.hd
    if head.endsStream, let slot = slot(of: head.stream_id) {
      report(
        slot, .answered(status: streams[slot].status, body: streams[slot].answer, retryAfter: streams[slot].retryAfter))
    } else if head.type == NGHTTP2_SETTINGS.rawValue {
      let announced = nghttp2_session_get_remote_settings(handle, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS)
      peerLimit = min(Self.streamCeiling, Int(announced))
      if state == .connecting { (state, allowedAt) = (.open, now) }
    } else if head.type == NGHTTP2_GOAWAY.rawValue {
      let debug = UnsafeBufferPointer(
        start: frame.pointee.goaway.opaque_data, count: frame.pointee.goaway.opaque_data_len)
      farewell = farewell ?? Bytes(debug.prefix(Self.answerLimit))
      state = .draining
    }
  }

  override func streamClosed(_ stream: Int32, code: UInt32) {
    guard let slot = slot(of: stream) else { return }
    if streams[slot].isOwed {
      report(slot, code == NGHTTP2_REFUSED_STREAM.rawValue ? .refused : .lost(reason: "StreamReset"))
    }
    streams[slot].body = []
    vacant.append(slot)
  }

  override func fill(_ buffer: UnsafeMutableRawBufferPointer, on stream: Int32, tag: UnsafeMutableRawPointer?) -> (
    Int, isLast: Bool
  ) {
    let slot = Int(bitPattern: tag) - 1
    let (body, offset) = (streams[slot].body, streams[slot].bodySent)
    let count = min(buffer.count, body.count - offset)
    body.withUnsafeBytes { buffer.copyMemory(from: UnsafeRawBufferPointer(rebasing: $0[offset..<offset + count])) }
    streams[slot].bodySent += count
    return (count, offset + count == body.count)
  }

  override func ended() { close() }

  override func closed(reason: String?) {
    if case .closed = state { return }
    state = .closed(reason: reason ?? (state == .draining ? nil : "The server closed the connection"))
    for slot in streams.indices { report(slot, .lost(reason: "ConnectionLost")) }
    delegate.clientChanged(self)
  }
}
