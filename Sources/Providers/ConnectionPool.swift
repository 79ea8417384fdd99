import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Keeps a number of HTTP/2 connections to one server open, and replaces each as soon as it starts to go.
final class ConnectionPool {
  /// A connection, and what its user remembers about it.
  final class Link: HTTP2ClientDelegate {
    @exclusivity(unchecked) fileprivate(set) var client: HTTP2Client?
    /// The credential that this connection has been shown, and when it was made.
    @exclusivity(unchecked) var authorization = Bytes()
    var authorizedAt: (wall: Instant, uptime: Double)?
    /// Whether the server has taken a push on it.
    @exclusivity(unchecked) var hasWorked = false
    fileprivate var openedAt: Double?
    /// Whether it is on its way out, and has been replaced.
    fileprivate(set) var isRetired = false
    private let pool: ConnectionPool

    fileprivate init(in pool: ConnectionPool) { self.pool = pool }

    func client(_ client: HTTP2Client, request ticket: UInt64, ended end: RequestEnd) { pool.onEnd(self, ticket, end) }

    func clientChanged(_ client: HTTP2Client) { pool.review(self) }
  }

  /// Requests to make in one go: about a millisecond's work, which is how long an urgent alert then waits for the loop.
  static let burst = 256
  private static let longestPause = 5.0

  @exclusivity(unchecked) var onEnd: (Link, UInt64, RequestEnd) -> Void = { _, _, _ in }
  var onChange: () -> Void = {}
  /// Hears why a connection ended or could not be made, and the debug data of its GOAWAY.
  var onLoss: (_ reason: String?, _ farewell: Bytes?) -> Void = { _, _ in }
  /// Why there is no connection, once an attempt has failed.
  private(set) var failure: String?

  private let loop: EventLoop
  private var destination: Destination, size: Int
  @exclusivity(unchecked) private var links: [Link] = []
  @exclusivity(unchecked) private var current: Link?
  private var isWanted = false, isOfferQueued = false
  private var connectAt = 0.0, pause = 0.0

  init(_ destination: Destination, size: Int, on loop: EventLoop) {
    (self.destination, self.size, self.loop) = (destination, size, loop)
  }

  var openCount: Int { links.count { $0.client?.state == .open } }
  var streamLimit: Int { links.reduce(0) { $0 + ($1.client?.streamLimit ?? 0) } }
  var freeStreams: Int { links.reduce(0) { $0 + ($1.client?.freeStreams ?? 0) } }

  /// The emptiest connection, until it is full or flushed: one long write costs less than several short ones.
  func freeLink() -> Link? {
    if let current, current.client?.freeStreams ?? 0 > 0 { return current }
    current = links.max { $0.client?.freeStreams ?? 0 < $1.client?.freeStreams ?? 0 }
    return current?.client?.freeStreams ?? 0 > 0 ? current : nil
  }

  func flush() {
    current = nil
    for link in links { link.client?.flush() }
    guard !isOfferQueued, freeStreams > 0 else { return }
    isOfferQueued = true
    loop.later { [self] in
      isOfferQueued = false
      onChange()
    }
  }

  func wake() {
    guard !isWanted else { return }
    isWanted = true
    fill()
  }

  func tick() {
    for link in links { link.client?.tick() }
    fill()
  }

  /// Lets the open requests finish on the old connections while new ones are made.
  func renew(_ destination: Destination, size: Int) {
    (self.destination, self.size, connectAt, pause) = (destination, size, 0, 0)
    for link in links { retire(link) }
    fill()
  }

  func retire(_ link: Link) {
    link.isRetired = true
    link.client?.drain()
  }

  func close() {
    isWanted = false
    for link in links {
      link.isRetired = true
      link.client?.close()
    }
  }

  private func fill() {
    guard isWanted, loop.clock.uptime >= connectAt else { return }
    for _ in 0..<max(0, size - links.count { !$0.isRetired }) {
      let link = Link(in: self)
      link.client = HTTP2Client(destination, on: loop, delegate: link)
      links.append(link)
    }
  }

  private func review(_ link: Link) {
    guard let client = link.client else { return }
    switch client.state {
    case .connecting: break
    case .open: if link.openedAt == nil { (link.openedAt, failure) = (loop.clock.uptime, nil) }
    case .draining: lost(link, reason: nil)
    case .closed(let reason):
      lost(link, reason: reason)
      links.removeAll { $0 === link }
      link.client = nil
    }
    onChange()
  }

  private func lost(_ link: Link, reason: String?) {
    guard !link.isRetired else { return }
    link.isRetired = true
    let now = loop.clock.uptime
    // A server that drops each connection at once is treated as one that takes none.
    if link.hasWorked || now - (link.openedAt ?? now) > Self.longestPause {
      pause = 0
    } else {
      if now >= connectAt { pause = (pause * 2).clamped(to: 0.1...Self.longestPause) }
      connectAt = now + pause * .random(in: 0.5...1)
      if openCount == 0 { failure = reason ?? "The server ends each connection at once" }
    }
    onLoss(reason, link.client?.farewell)
    fill()
  }
}
