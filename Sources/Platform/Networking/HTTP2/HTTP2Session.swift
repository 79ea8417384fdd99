import Glibc
import TocsinCNghttp2
import TocsinSupport

/// Owns one nghttp2 session and moves its bytes. The client and the server override the events.
package class HTTP2Session: SocketTransportDelegate {
  enum Role {
    case client
    case server
  }

  /// One entry of a SETTINGS frame.
  struct Setting {
    let id: nghttp2_settings_id
    let value: Int
  }

  /// What `fillBody` put into nghttp2's buffer.
  struct BodyPiece {
    static var end: BodyPiece { BodyPiece(count: 0, isLast: true) }

    let count: Int
    let isLast: Bool
  }

  /// Frames stay in nghttp2 while this many bytes wait for the socket.
  private static let outputLimit = 1 << 20
  /// The CONTINUATION frames that one block of headers may have, so that a peer cannot send an endless one.
  private static let continuationLimit = 8
  /// The streams that a client may reset at once, and then each second. This stops the "rapid reset" attack.
  private static let resetBurst: UInt64 = 1000
  private static let resetsPerSecond: UInt64 = 33

  let loop: EventLoop
  @exclusivity(unchecked) private(set) final var handle: OpaquePointer?
  private(set) final var transport: SocketTransport?
  /// nghttp2 must not be asked to send, or be freed, from inside one of its own callbacks.
  private var isInsideLibrary = false
  private var isFlushQueued = false

  init(on loop: EventLoop) { self.loop = loop }

  deinit { nghttp2_session_del(handle) }

  /// Takes the transport over and sends the opening SETTINGS.
  final func start(over transport: SocketTransport, as role: Role, settings: [Setting]) {
    var callbacks: OpaquePointer?
    nghttp2_session_callbacks_new(&callbacks)
    defer { nghttp2_session_callbacks_del(callbacks) }
    Self.installCallbacks(in: callbacks)

    var options: OpaquePointer?
    nghttp2_option_new(&options)
    defer { nghttp2_option_del(options) }
    nghttp2_option_set_no_closed_streams(options, 1)
    nghttp2_option_set_max_continuations(options, Self.continuationLimit)

    let owner = Unmanaged.passUnretained(self).toOpaque()
    switch role {
    case .server:
      // The window opens only as handlers use the body, which is what holds a fast client back.
      nghttp2_option_set_no_auto_window_update(options, 1)
      nghttp2_option_set_stream_reset_rate_limit(options, Self.resetBurst, Self.resetsPerSecond)
      nghttp2_session_server_new2(&handle, callbacks, owner, options)
    case .client:
      // nghttp2 would assume 100 streams until it hears otherwise, and APNs starts at 1.
      nghttp2_option_set_peer_max_concurrent_streams(options, 1)
      nghttp2_session_client_new2(&handle, callbacks, owner, options)
    }

    self.transport = transport
    transport.delegate = self
    announce(settings)
  }

  final func announce(_ settings: [Setting]) {
    let entries = settings.map { setting in
      nghttp2_settings_entry(settings_id: Int32(setting.id.rawValue), value: UInt32(clamping: setting.value))
    }
    nghttp2_submit_settings(handle, 0, entries, entries.count)
    flushSoon()
  }

  // MARK: Events for subclasses

  func receivedHeader(name: UnsafeBufferPointer<UInt8>, value: UnsafeBufferPointer<UInt8>, on streamID: Int32) {}

  func receivedData(_ bytes: UnsafeBufferPointer<UInt8>, on streamID: Int32) {}

  /// A whole frame has arrived. Its headers or data have already been reported.
  func receivedFrame(_ frame: UnsafePointer<nghttp2_frame>) {}

  func streamClosed(_ streamID: Int32, errorCode: UInt32) {}

  /// Copies the next piece of a stream's outgoing body into `buffer`. An empty piece that is not the last pauses the
  /// stream. `tag` is the one that was given to `bodyProvider`.
  func fillBody(_ buffer: UnsafeMutableRawBufferPointer, on streamID: Int32, tag: UnsafeMutableRawPointer?) -> BodyPiece
  {
    .end
  }

  /// Neither side has anything more to say.
  func sessionEnded() { transport?.finish() }

  // MARK: The transport's events

  func received(_ bytes: UnsafeRawBufferPointer) {
    let start = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
    isInsideLibrary = true
    let result = nghttp2_session_mem_recv(handle, start, bytes.count)
    isInsideLibrary = false
    guard result >= 0 else { return fail(code: result) }
    flushSoon()
  }

  final func drained() {
    if wantsWrite { flushSoon() }
  }

  final func peerFinished() { transport?.close() }

  func closed(reason: String?) {}

  // MARK: Sending

  private var wantsRead: Bool { nghttp2_session_want_read(handle) != 0 }

  private var wantsWrite: Bool { nghttp2_session_want_write(handle) != 0 }

  /// Flushes once the loop has dealt with the events at hand.
  final func flushSoon() {
    guard !isFlushQueued else { return }
    isFlushQueued = true
    loop.later { [self] in
      isFlushQueued = false
      flush()
    }
  }

  /// Turns all that was submitted into frames, and writes them together.
  package final func flush() {
    guard !isInsideLibrary else { return flushSoon() }
    guard let transport, !transport.isClosed else { return }

    var result = 0
    isInsideLibrary = true
    while transport.unsent < Self.outputLimit {
      var frames: UnsafePointer<UInt8>?
      result = nghttp2_session_mem_send(handle, &frames)
      guard result > 0 else { break }
      transport.write(UnsafeRawBufferPointer(start: frames, count: result))
    }
    isInsideLibrary = false
    guard result >= 0 else { return fail(code: result) }

    transport.flush()
    if !wantsRead, !wantsWrite { sessionEnded() }
  }

  private func fail(code: Int) {
    let cause = String(cString: nghttp2_strerror(Int32(clamping: code)))
    transport?.close(reason: "HTTP/2 failed: \(cause)")
  }
}

// MARK: nghttp2's callbacks

extension HTTP2Session {
  /// Lends the session to which nghttp2's user data points, without the cost of retaining it.
  @inline(__always)
  private static func withSession(_ owner: UnsafeMutableRawPointer?, _ body: (HTTP2Session) -> Void) {
    guard let owner else { return }
    Unmanaged<HTTP2Session>.fromOpaque(owner)._withUnsafeGuaranteedRef(body)
  }

  /// Each callback returns zero, which tells nghttp2 to go on.
  private static func installCallbacks(in callbacks: OpaquePointer?) {
    nghttp2_session_callbacks_set_on_header_callback(callbacks) {
      _, frame, name, nameSize, value, valueSize, _, owner in
      guard let streamID = frame?.pointee.hd.stream_id else { return 0 }
      let name = UnsafeBufferPointer(start: name, count: nameSize)
      let value = UnsafeBufferPointer(start: value, count: valueSize)
      HTTP2Session.withSession(owner) { $0.receivedHeader(name: name, value: value, on: streamID) }
      return 0
    }
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks) { _, _, streamID, data, size, owner in
      let bytes = UnsafeBufferPointer(start: data, count: size)
      HTTP2Session.withSession(owner) { $0.receivedData(bytes, on: streamID) }
      return 0
    }
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks) { _, frame, owner in
      guard let frame else { return 0 }
      HTTP2Session.withSession(owner) { $0.receivedFrame(frame) }
      return 0
    }
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks) { _, streamID, errorCode, owner in
      HTTP2Session.withSession(owner) { $0.streamClosed(streamID, errorCode: errorCode) }
      return 0
    }
  }

  /// A provider that asks `fillBody` for a stream's outgoing body.
  static func bodyProvider(tag: UnsafeMutableRawPointer? = nil) -> nghttp2_data_provider {
    nghttp2_data_provider(source: nghttp2_data_source(ptr: tag)) { _, streamID, start, size, flags, source, owner in
      let buffer = UnsafeMutableRawBufferPointer(start: start, count: size)
      var piece = BodyPiece.end
      HTTP2Session.withSession(owner) { session in
        piece = session.fillBody(buffer, on: streamID, tag: source?.pointee.ptr)
      }
      if piece.isLast {
        flags?.pointee |= NGHTTP2_DATA_FLAG_EOF.rawValue
      } else if piece.count == 0 {
        return Int(NGHTTP2_ERR_DEFERRED.rawValue)
      }
      return piece.count
    }
  }
}

extension nghttp2_frame_hd {
  /// Whether the frame is the peer's last on its stream. On frames of other types the same flag means something else.
  var endsStream: Bool {
    let canEndStream = type == NGHTTP2_DATA.rawValue || type == NGHTTP2_HEADERS.rawValue
    return canEndStream && flags & UInt8(NGHTTP2_FLAG_END_STREAM.rawValue) != 0
  }
}
