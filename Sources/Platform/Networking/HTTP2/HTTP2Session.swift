import Glibc
import TocsinCNghttp2
import TocsinSupport

/// Owns one nghttp2 session and moves its bytes. The client and the server override the events.
package class HTTP2Session: TransportDelegate {
  let loop: EventLoop
  @exclusivity(unchecked) private(set) final var handle: OpaquePointer?
  private(set) final var transport: Transport?
  /// nghttp2 must not be asked to send, or be freed, from inside one of its own callbacks.
  private var isBusy = false, isFlushQueued = false

  /// Frames stay in nghttp2 while this much waits for the socket.
  private static let outputLimit = 1 << 20

  init(on loop: EventLoop) { self.loop = loop }

  deinit { nghttp2_session_del(handle) }

  /// Takes the transport over and sends the opening SETTINGS.
  final func start(over transport: Transport, asServer: Bool, settings: [(nghttp2_settings_id, Int)]) {
    var (callbacks, options): (OpaquePointer?, OpaquePointer?)
    nghttp2_session_callbacks_new(&callbacks)
    nghttp2_option_new(&options)
    defer {
      nghttp2_session_callbacks_del(callbacks)
      nghttp2_option_del(options)
    }
    Self.install(callbacks)
    nghttp2_option_set_no_closed_streams(options, 1)
    nghttp2_option_set_max_continuations(options, 8)
    let owner = Unmanaged.passUnretained(self).toOpaque()
    if asServer {
      nghttp2_option_set_no_auto_window_update(options, 1)
      nghttp2_option_set_stream_reset_rate_limit(options, 1000, 33)
      nghttp2_session_server_new2(&handle, callbacks, owner, options)
    } else {
      // nghttp2 would assume 100 streams until it hears otherwise, and APNs starts at 1.
      nghttp2_option_set_peer_max_concurrent_streams(options, 1)
      nghttp2_session_client_new2(&handle, callbacks, owner, options)
    }
    self.transport = transport
    transport.delegate = self
    announce(settings)
  }

  final func announce(_ settings: [(nghttp2_settings_id, Int)]) {
    let entries = settings.map { nghttp2_settings_entry(settings_id: Int32($0.rawValue), value: UInt32(clamping: $1)) }
    nghttp2_submit_settings(handle, 0, entries, entries.count)
    flushSoon()
  }

  @inline(__always) static func owner(_ pointer: UnsafeMutableRawPointer?, _ body: (HTTP2Session) -> Void) -> Int32 {
    if let pointer { Unmanaged<HTTP2Session>.fromOpaque(pointer)._withUnsafeGuaranteedRef(body) }
    return 0
  }

  private static func install(_ callbacks: OpaquePointer?) {
    nghttp2_session_callbacks_set_on_header_callback(callbacks) { _, frame, name, nameSize, value, valueSize, _, user in
      guard let stream = frame?.pointee.hd.stream_id else { return 0 }
      return HTTP2Session.owner(user) {
        $0.header(.init(start: name, count: nameSize), .init(start: value, count: valueSize), on: stream)
      }
    }
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks) { _, _, stream, data, size, user in
      HTTP2Session.owner(user) { $0.data(.init(start: data, count: size), on: stream) }
    }
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks) { _, frame, user in
      guard let frame else { return 0 }
      return HTTP2Session.owner(user) { $0.frame(frame) }
    }
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks) { _, stream, code, user in
      HTTP2Session.owner(user) { $0.streamClosed(stream, code: code) }
    }
  }

  /// Asks `fill` for a stream's outgoing body.
  static func bodyProvider(tag: UnsafeMutableRawPointer? = nil) -> nghttp2_data_provider {
    nghttp2_data_provider(source: .init(ptr: tag)) { _, stream, buffer, size, flags, source, user in
      var (count, isLast) = (0, true)
      _ = HTTP2Session.owner(user) {
        (count, isLast) = $0.fill(.init(start: buffer, count: size), on: stream, tag: source?.pointee.ptr)
      }
      if isLast { flags?.pointee |= NGHTTP2_DATA_FLAG_EOF.rawValue }
      return count == 0 && !isLast ? Int(NGHTTP2_ERR_DEFERRED.rawValue) : count
    }
  }

  func header(_ name: UnsafeBufferPointer<UInt8>, _ value: UnsafeBufferPointer<UInt8>, on stream: Int32) {}
  func data(_ bytes: UnsafeBufferPointer<UInt8>, on stream: Int32) {}
  func frame(_ frame: UnsafePointer<nghttp2_frame>) {}
  func streamClosed(_ stream: Int32, code: UInt32) {}
  func fill(_ buffer: UnsafeMutableRawBufferPointer, on stream: Int32, tag: UnsafeMutableRawPointer?) -> (
    Int, isLast: Bool
  ) {
    (0, true)
  }
  /// Neither side has anything more to say.
  func ended() { transport?.finish() }
  func closed(reason: String?) {}

  func received(_ bytes: UnsafeRawBufferPointer) {
    isBusy = true
    let result = nghttp2_session_mem_recv(handle, bytes.baseAddress?.assumingMemoryBound(to: UInt8.self), bytes.count)
    isBusy = false
    if result < 0 { fail(result) } else { flushSoon() }
  }

  final func drained() { if nghttp2_session_want_write(handle) != 0 { flushSoon() } }

  final func peerFinished() { transport?.close() }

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
    guard !isBusy else { return flushSoon() }
    guard let transport, !transport.isClosed else { return }
    isBusy = true
    var (frames, size) = (UnsafePointer<UInt8>?.none, 1)
    while size > 0, transport.unsent < Self.outputLimit {
      size = nghttp2_session_mem_send(handle, &frames)
      if size > 0 { transport.write(UnsafeRawBufferPointer(start: frames, count: size)) }
    }
    isBusy = false
    guard size >= 0 else { return fail(size) }
    transport.flush()
    if nghttp2_session_want_read(handle) == 0, nghttp2_session_want_write(handle) == 0 { ended() }
  }

  private func fail(_ code: Int) {
    transport?.close(reason: "HTTP/2 failed: \(String(cString: nghttp2_strerror(Int32(clamping: code))))")
  }
}

extension nghttp2_frame_hd {
  var endsStream: Bool { type <= NGHTTP2_HEADERS.rawValue && flags & UInt8(NGHTTP2_FLAG_END_STREAM.rawValue) != 0 }
}
