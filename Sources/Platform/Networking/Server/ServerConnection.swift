import TocsinSupport

/// One client's connection, in either version of HTTP.
protocol ServerConnection: AnyObject {
  /// Whether a handler has all that it needs of a request, and the client only waits for it.
  var isWorking: Bool { get }

  func sendContinue(for exchange: Exchange)
  /// `length` is nil when the body is streamed.
  func sendHead(for exchange: Exchange, status: Int, headers: Headers, length: Int?)
  func sendBody(for exchange: Exchange, _ bytes: Bytes, isLast: Bool)
  /// The handler has dealt with `count` bytes of the request's body, so the client may send more.
  func bodyWasUsed(by exchange: Exchange, count: Int)
  func abort(_ exchange: Exchange)

  /// Finishes the requests at hand, then closes.
  func drain()
  func close()
  /// Enforces the time limits. `now` is an uptime.
  func tick(at now: Double)
}

/// What a connection knows of its client and its server.
struct ConnectionContext {
  let peer: IPAddress
  let limits: ServerLimits
  let handler: (Exchange) -> Void
  let onClose: () -> Void
}
