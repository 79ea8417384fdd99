import TocsinNetworking
import TocsinSupport

/// Keeps a number of HTTP/2 connections to one server open, and replaces each as soon as it starts to go.
///
/// The pool and its links hold each other, and its callbacks usually hold its owner. `close` lets go of them all.
package final class ConnectionPool {
  /// A connection, and what the pool's owner remembers about it.
  package final class Link: HTTP2ClientDelegate {
    /// Nil once the connection has closed.
    @exclusivity(unchecked) package fileprivate(set) var client: (any HTTP2Requester)?
    /// The `authorization` header of this connection, for a provider that wants one for each.
    @exclusivity(unchecked) package var authorization = Bytes()
    /// When `authorization` was made.
    package var authorizedAt: ClockReading?
    /// Whether the server has taken a push on this connection.
    @exclusivity(unchecked) package var hasWorked = false
    /// Whether the connection is on its way out, and has been replaced.
    package fileprivate(set) var isRetired = false
    /// The uptime at which the connection opened.
    fileprivate var openedAt: Double?
    /// Its place in the pool's `seats`.
    fileprivate let seat: Int
    private let pool: ConnectionPool

    fileprivate init(in pool: ConnectionPool, seat: Int) {
      self.pool = pool
      self.seat = seat
    }

    fileprivate var freeStreams: Int { client?.freeStreams ?? 0 }

    package func request(_ ticket: UInt64, ended end: RequestEnd) {
      pool.onEnd(self, ticket, end)
    }

    package func clientChanged() {
      pool.review(self)
    }
  }

  /// Requests to make in one go: about a millisecond's work, which is how long an urgent alert then waits for the loop.
  @inlinable package static var burst: Int { 256 }
  /// Seconds between two attempts to connect.
  private static let pauses = 0.1...5.0
  /// A connection that has stayed open for more seconds than this shows that the server takes connections.
  private static let provenAge = 5.0

  /// Hears how each request ended.
  @exclusivity(unchecked) package var onEnd: (Link, _ ticket: UInt64, RequestEnd) -> Void = { _, _, _ in }
  /// Hears that the free streams or `failure` may have changed.
  package var onChange: () -> Void = {}
  /// Hears why a connection ended or could not be made, and the debug data of its GOAWAY.
  package var onLoss: (_ reason: String?, _ farewell: Bytes?) -> Void = { _, _ in }
  /// Why there is no connection, once an attempt has failed.
  package private(set) var failure: String?

  private let loop: EventLoop
  private var destination: Destination
  private var size: Int
  /// The loop that runs each of the connections. They are chosen when the pool first needs them.
  private var seats: [EventLoop] = []
  @exclusivity(unchecked) private var links: [Link] = []
  /// The link that takes the requests until it is full or flushed.
  @exclusivity(unchecked) private var current: Link?
  private var isAwake = false
  /// Whether a call of `onChange` is queued, to offer the streams that the last burst has left free.
  private var isOfferQueued = false
  /// The uptime before which no connection is attempted.
  private var nextAttemptAt = 0.0
  /// Seconds between attempts, which double while they fail.
  private var pause = 0.0

  package init(_ destination: Destination, size: Int, on loop: EventLoop) {
    self.destination = destination
    self.size = size
    self.loop = loop
  }

  // MARK: Sending

  package var openCount: Int { links.count { $0.client?.state == .open } }
  package var streamLimit: Int { links.reduce(0) { $0 + ($1.client?.streamLimit ?? 0) } }
  package var freeStreams: Int { links.reduce(0) { $0 + $1.freeStreams } }

  /// The emptiest connection, until it is full or flushed: one long write costs less than several short ones.
  package func freeLink() -> Link? {
    if let current, current.freeStreams > 0 { return current }
    current = links.max { $0.freeStreams < $1.freeStreams }
    guard let current, current.freeStreams > 0 else { return nil }
    return current
  }

  package func flush() {
    current = nil
    for link in links { link.client?.flush() }
    guard !isOfferQueued, freeStreams > 0 else { return }
    isOfferQueued = true
    loop.later { [self] in
      isOfferQueued = false
      onChange()
    }
  }

  // MARK: Opening and closing

  /// Opens the connections, and keeps them open from now on.
  package func wake() {
    guard !isAwake else { return }
    isAwake = true
    openMissingLinks()
  }

  /// Enforces deadlines and reconnects.
  package func tick() {
    for link in links { link.client?.tick() }
    openMissingLinks()
  }

  /// Lets the open requests finish on the old connections while new ones are made.
  package func renew(_ destination: Destination, size: Int) {
    self.destination = destination
    self.size = size
    nextAttemptAt = 0
    pause = 0
    for link in links { retire(link) }
    openMissingLinks()
  }

  /// Lets the open requests of one connection finish, and replaces it.
  package func retire(_ link: Link) {
    link.isRetired = true
    link.client?.drain()
  }

  /// Reports every open request as lost, and then lets go of the links and the callbacks.
  package func close() {
    isAwake = false
    for link in links {
      link.isRetired = true
      link.client?.close()
    }
    // On a loop that is stopping, a client closes without telling its link, so the link is still here.
    links = []
    current = nil
    onEnd = { _, _, _ in }
    onChange = {}
    onLoss = { _, _ in }
  }

  private func openMissingLinks() {
    guard isAwake, loop.clock.uptime >= nextAttemptAt else { return }
    if seats.count != size { seats = loop.loops(forConnections: size) }
    for seat in seats.indices where !links.contains(where: { $0.seat == seat && !$0.isRetired }) {
      let link = Link(in: self, seat: seat)
      if seats[seat] === loop {
        link.client = HTTP2Client(destination, on: loop, delegate: link)
      } else {
        link.client = HTTP2ClientProxy(destination, on: loop, runningOn: seats[seat], delegate: link)
      }
      links.append(link)
    }
  }

  private func review(_ link: Link) {
    guard let client = link.client else { return }
    switch client.state {
    case .connecting:
      break
    case .open:
      if link.openedAt == nil {
        link.openedAt = loop.clock.uptime
        failure = nil
      }
    case .draining:
      replace(link, lostFor: nil)
    case .closed(let reason):
      replace(link, lostFor: reason)
      links.removeAll { $0 === link }
      link.client = nil
    }
    onChange()
  }

  private func replace(_ link: Link, lostFor reason: String?) {
    guard !link.isRetired else { return }
    link.isRetired = true
    let now = loop.clock.uptime
    let age = now - (link.openedAt ?? now)
    if link.hasWorked || age > Self.provenAge {
      pause = 0
    } else {
      // A server that drops each connection at once is treated as one that takes none.
      backOff(at: now)
      if openCount == 0 { failure = reason ?? "The server ends each connection at once" }
    }
    onLoss(reason, link.client?.farewell)
    openMissingLinks()
  }

  /// Connections that fail during one pause lengthen it only once.
  private func backOff(at now: Double) {
    if now >= nextAttemptAt { pause = (pause * 2).clamped(to: Self.pauses) }
    nextAttemptAt = now + pause * .random(in: 0.5...1)
  }
}
