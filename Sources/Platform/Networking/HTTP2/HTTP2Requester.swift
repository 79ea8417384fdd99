import TocsinSupport

/// How a request ended. Every request ends exactly once, unless the loop is stopped first.
package enum RequestEnd: Sendable {
  case answered(status: Int, body: Bytes, retryAfter: String?)
  /// The server says that it did not act on the request.
  case refused
  /// The request never left, since the connection could no longer take it.
  case unsent
  /// There will be no answer, and the server may or may not have acted.
  case lost(reason: String)
}

package enum HTTP2ClientState: Equatable, Sendable {
  case connecting
  case open
  /// The connection takes no new requests, but the open ones may still be answered.
  case draining
  case closed(reason: String?)

  var isClosed: Bool {
    if case .closed = self { true } else { false }
  }
}

package protocol HTTP2ClientDelegate: AnyObject {
  func request(_ ticket: UInt64, ended end: RequestEnd)
  /// The state or the number of free streams may have changed.
  func clientChanged()
}

/// One outbound HTTP/2 connection as its user sees it, whichever loop does the work.
package protocol HTTP2Requester: AnyObject {
  var state: HTTP2ClientState { get }
  /// The debug data of the first GOAWAY, if one came.
  var farewell: Bytes? { get }
  /// How many requests may be open at once. It is zero while the peer is suspected of being gone.
  var streamLimit: Int { get }
  var freeStreams: Int { get }

  /// Queues a request until `flush`. Returns false if it was not taken, and the delegate will not hear of it.
  func send(_ headers: HeaderList, body: Bytes, ticket: UInt64) -> Bool
  func flush()
  /// Enforces the deadlines. Call it several times a second.
  func tick()
  /// Takes no more requests, and closes once the open ones have ended.
  func drain()
  /// Closes at once. Open requests are lost.
  func close()
}
