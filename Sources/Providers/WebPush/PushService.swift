import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The connections to one browser maker's push service, and the encrypted pushes that wait for a stream.
final class PushService {
  struct Letter: Sendable {
    let ticket: UInt64
    let subscription: Subscription
    let message: WebPushMessage
    let text: Bytes
    var body: Bytes?
    let takenAt = SystemClock().uptime
  }

  /// Seconds without an answer after which its pushes make way for those to other services.
  private static let patience = 1.5
  /// Apple wants a token to be renewed hourly at most.
  private static let tokenLifetime = 6.0 * 3600

  var onEnd: (UInt64, Verdict) -> Void = { _, _ in }
  var onError: (String) -> Void = { _ in }
  let pool: ConnectionPool
  /// Pushes that were promised to it and have not ended.
  private(set) var owed = 0
  private(set) var usedAt = 0.0

  private let origin: Endpoint, settings: WebPushSettings, clock: any TimeSource
  private let headers = HeaderList()
  private var lanes = Priority.allCases.map { _ in Deque<Letter>() }
  private var authorization: (header: Bytes, at: Instant)?
  private var heardAt = 0.0, pausedUntil = 0.0
  /// Whether it has used up the patience, and has had no free stream since.
  private var isStalled = false

  init(_ origin: Endpoint, _ settings: WebPushSettings, on loop: EventLoop) {
    (self.origin, self.settings, clock) = (origin, settings, loop.clock)
    let destination = Destination(origin, tls: settings.tls, proxy: settings.proxy?.proxy(for: origin))
    pool = ConnectionPool(destination, size: 2, on: loop)
    pool.onEnd = { [self] link, ticket, end in finish(ticket, verdict(for: end, on: link)) }
    pool.onLoss = { [self] reason, _ in if let reason { onError("\(origin.host): \(reason)") } }
    pool.wake()
  }

  var waiting: Int { lanes.reduce(0) { $0 + $1.count } }

  /// Why a push to it should come back later.
  var obstacle: String? {
    if clock.uptime < pausedUntil { return "TooManyRequests" }
    if pool.failure != nil { return "ServiceUnreachable" }
    return pool.freeStreams == 0 && (isStalled || (owed > 0 && clock.uptime - heardAt > Self.patience))
      ? "ServiceBusy" : nil
  }

  func promise() {
    usedAt = clock.uptime
    if owed == 0 { heardAt = usedAt }
    owed += 1
  }

  func add(_ letter: Letter) { lanes[letter.message.priority.rawValue].append(letter) }

  /// Fills the free streams, the urgent first.
  func advance() {
    if pool.freeStreams > 0 { isStalled = false }
    guard waiting > 0 else { return }
    if let obstacle {
      isStalled = true
      return giveBack(.retry(obstacle))
    }
    for level in lanes.indices.reversed() {
      while let client = pool.freeLink()?.client, let letter = lanes[level].popFirst() {
        if let verdict = send(letter, on: client) { finish(letter.ticket, verdict) }
      }
    }
    pool.flush()
  }

  func close() {
    giveBack(.refused)
    pool.close()
    (pool.onEnd, pool.onChange, pool.onLoss, onEnd, onError) = ({ _, _, _ in }, {}, { _, _ in }, { _, _ in }, { _ in })
  }

  private func giveBack(_ verdict: Verdict) {
    for level in lanes.indices { while let letter = lanes[level].popFirst() { finish(letter.ticket, verdict) } }
  }

  private func finish(_ ticket: UInt64, _ verdict: Verdict) {
    owed -= 1
    onEnd(ticket, verdict)
  }

  /// Returns a verdict if the push did not leave.
  private func send(_ letter: Letter, on client: HTTP2Client) -> Verdict? {
    // After a freeze, the dispatcher must decide again whether it may still go.
    guard SystemClock().uptime - letter.takenAt < HTTP2Client.longestFreeze else { return .refused }
    let (now, message) = (clock.now, letter.message)
    if authorization.map({ abs(now.seconds(since: $0.at)) > Self.tokenLifetime }) ?? true {
      authorization = (try? settings.authorization(for: origin, at: now)).map { ($0, now) }
    }
    guard let body = letter.body, let authorization else { return .retry("CannotEncrypt") }
    headers.startPost(to: letter.subscription.target, at: origin.authority.bytes)
    headers.add("authorization", authorization.header, indexed: false)
    headers.add("content-encoding", "aes128gcm".bytes)
    headers.add("content-type", "application/octet-stream".bytes)
    headers.add("content-length", String(body.count).bytes)
    headers.add("ttl", String(max(1, message.expiresAt.seconds - now.seconds)).bytes)
    headers.add("urgency", message.urgency)
    // Apple is reported to refuse some topics, or all.
    if !origin.host.hasSuffix(".apple.com") { headers.add("topic", message.topic) }
    return client.send(headers, body: body, ticket: letter.ticket) ? nil : .retry("StreamRefused")
  }

  private func verdict(for end: RequestEnd, on link: ConnectionPool.Link) -> Verdict {
    switch end {
    case .refused: return .retry("StreamRefused")
    case .lost(let reason): return .retry(reason, inDoubt: true)
    case .answered(let status, let body, let retryAfter):
      (heardAt, link.hasWorked) = (clock.uptime, true)
      if (200..<300).contains(status) { return .accepted }
      let reason = (try? JSON(parsing: body))?["reason"]?.string?.asReason ?? "HTTP\(status)"
      switch status {
      case 404, 410: return .gone(reason, since: nil)
      // Edge's service throttles with 406.
      case 406, 408, 429, 500...:
        if let wait = clock.now.wait(asked: retryAfter) { pausedUntil = max(pausedUntil, clock.uptime + wait) }
        return .retry(reason)
      case 401, 403:
        onError("\(origin.host) answers \(reason). Check `subject`, and that `key_file` is the key subscribed with.")
        return .failed(reason)
      // Never the whole message's fault, since the other services may take it.
      default: return .failed(reason)
      }
    }
  }
}
