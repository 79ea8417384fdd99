import TocsinSupport

/// A client whose version of HTTP is not yet known. TLS tells the version by ALPN, and plain text by its first bytes.
final class PendingConnection: SocketTransportDelegate {
  enum Version {
    case http1
    case http2
  }

  /// The start of the preface with which an HTTP/2 client opens. No HTTP/1.1 method has this name.
  private static let http2Opening = "PRI ".bytes

  /// The uptime when the client connected.
  let arrivedAt: Double
  private let transport: SocketTransport
  private let onClose: () -> Void
  /// This gives the transport its next delegate.
  private let onVersion: (Version) -> Void
  private var opening = Bytes()

  init(_ transport: SocketTransport, onClose: @escaping () -> Void, onVersion: @escaping (Version) -> Void) {
    self.transport = transport
    self.onClose = onClose
    self.onVersion = onVersion
    arrivedAt = transport.lastRead
    transport.delegate = self
  }

  func startTLS(_ context: TLSContext) {
    transport.startTLS(context, host: nil) { [self] in
      let isHTTP2 = transport.tls?.hasNegotiatedHTTP2 == true
      onVersion(isHTTP2 ? .http2 : .http1)
    }
  }

  func close() { transport.close() }

  func received(_ bytes: UnsafeRawBufferPointer) {
    opening += bytes
    guard opening.count >= Self.http2Opening.count else { return }
    onVersion(opening.starts(with: Self.http2Opening) ? .http2 : .http1)
    opening.withUnsafeBytes { transport.delegate?.received($0) }
  }

  func drained() {}

  func peerFinished() { close() }

  func closed(reason: String?) { onClose() }
}
