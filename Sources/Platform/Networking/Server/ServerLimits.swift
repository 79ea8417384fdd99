/// What a server lets its clients use up.
package struct ServerLimits: Sendable {
  package var connections = 4096
  package var headerBytes = 16384
  /// The time for the TLS handshake, and for a request's headers from their first byte.
  package var headerSeconds = 10.0
  /// The time for a connection with no request, a body that stalls, and an answer that is not read.
  package var idleSeconds = 60.0
  /// The requests that one HTTP/2 connection may have open.
  package var streams = 128
  /// The bytes of bodies that one HTTP/2 connection may send before a handler has used them.
  package var connectionWindow = 256 << 10

  package init() {}
}
