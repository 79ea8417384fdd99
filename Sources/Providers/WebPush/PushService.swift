import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// The connections to one browser maker's push service, and the encrypted pushes that wait for a stream.
final class PushService {
  private struct Authorization {
    let header: Bytes
    let madeAt: Instant
  }

  private static let connections = 2
  /// Seconds without an answer after which the service's pushes make way for those to other services.
  private static let patience = 1.5
  /// Seconds for which an authorization is used. Apple wants it to be renewed hourly at most.
  private static let authorizationUse = 6.0 * 3600

  var onEnd: (_ ticket: UInt64, Verdict) -> Void = { _, _ in }
  var onError: (String) -> Void = { _ in }
  let pool: ConnectionPool
  /// The pushes that were announced with `expectPush` and have not ended.
  private(set) var openPushes = 0
  /// The uptime at which the last push was announced.
  private(set) var usedAt = 0.0

  private let origin: Endpoint
  private let credentials: WebPushCredentials
  private let clock: any TimeSource
  private let headers = HeaderList()
  private let authority: Bytes
  private let contentEncoding = "aes128gcm".bytes
  private let contentType = "application/octet-stream".bytes
  /// Apple is reported to refuse some topics, or all.
  private let takesTopics: Bool
  /// One queue for each priority.
  private var lanes = Priority.allCases.map { _ in Deque<BrowserPush>() }
  private var authorization: Authorization?
  /// The uptime of the last answer, or of the first push since the service was idle.
  private var heardAt = 0.0
  /// The uptime until which the service wants no pushes.
  private var pausedUntil = 0.0
  /// Whether the service has used up the patience, and has had no free stream since.
  private var isStalled = false

  init(_ origin: Endpoint, _ credentials: WebPushCredentials, on loop: EventLoop) {
    self.origin = origin
    self.credentials = credentials
    clock = loop.clock
    authority = origin.authority.bytes
    takesTopics = !origin.host.hasSuffix(".apple.com")
    pool = ConnectionPool(credentials.destination(of: origin), size: Self.connections, on: loop)
    pool.onEnd = { [self] link, ticket, end in finish(ticket, verdict(for: end, on: link)) }
    pool.onLoss = { [self] reason, _ in
      if let reason { onError("\(origin.host): \(reason)") }
    }
    pool.wake()
  }

  /// The encrypted pushes that wait for a stream.
  var waitingPushes: Int { lanes.reduce(0) { $0 + $1.count } }
  var isIdle: Bool { openPushes == 0 }

  /// Why a push to this service should come back later.
  var obstacle: String? {
    if clock.uptime < pausedUntil { return "TooManyRequests" }
    if pool.failure != nil { return "ServiceUnreachable" }
    if pool.freeStreams == 0, isStalled || isSilent { return "ServiceBusy" }
    return nil
  }

  private var isSilent: Bool { !isIdle && clock.uptime - heardAt > Self.patience }

  /// Announces a push that is still being encrypted. `add` brings it.
  func expectPush() {
    usedAt = clock.uptime
    if isIdle { heardAt = usedAt }
    openPushes += 1
  }

  func add(_ push: BrowserPush) {
    lanes[push.message.priority.rawValue].append(push)
  }

  /// Fills the free streams, the urgent first.
  func advance() {
    if pool.freeStreams > 0 { isStalled = false }
    guard waitingPushes > 0 else { return }
    if let obstacle {
      isStalled = true
      endWaitingPushes(as: .retry(obstacle))
      return
    }
    for level in lanes.indices.reversed() {
      while let client = pool.freeLink()?.client, let push = lanes[level].popFirst() {
        if let verdict = send(push, on: client) { finish(push.ticket, verdict) }
      }
    }
    pool.flush()
  }

  /// Ends the waiting and the sent pushes with a verdict, and then lets go of the callbacks.
  func close() {
    endWaitingPushes(as: .refused)
    pool.close()
    onEnd = { _, _ in }
    onError = { _ in }
  }

  private func endWaitingPushes(as verdict: Verdict) {
    for level in lanes.indices {
      while let push = lanes[level].popFirst() { finish(push.ticket, verdict) }
    }
  }

  private func finish(_ ticket: UInt64, _ verdict: Verdict) {
    openPushes -= 1
    onEnd(ticket, verdict)
  }

  // MARK: Sending

  /// Returns a verdict if the push did not leave.
  private func send(_ push: BrowserPush, on client: any HTTP2Requester) -> Verdict? {
    // After a freeze, the dispatcher must decide again whether the push may still go.
    guard SystemClock().uptime - push.takenAt < HTTP2Client.longestFreeze else { return .refused }
    let now = clock.now
    renewAuthorizationIfDue(at: now)
    guard let body = push.ciphertext, let authorization else { return .retry("CannotEncrypt") }
    let timeToLive = max(1, push.message.expiresAt.seconds - now.seconds)
    headers.startPost(to: push.subscription.target, at: authority)
    headers.add("authorization", authorization.header, indexed: false)
    headers.add("content-encoding", contentEncoding)
    headers.add("content-type", contentType)
    headers.add("content-length", String(body.count).bytes)
    headers.add("ttl", String(timeToLive).bytes)
    headers.add("urgency", push.message.urgency)
    if takesTopics { headers.add("topic", push.message.topic) }
    return client.send(headers, body: body, ticket: push.ticket) ? nil : .retry("StreamRefused")
  }

  private func renewAuthorizationIfDue(at now: Instant) {
    if let authorization, abs(now.seconds(since: authorization.madeAt)) <= Self.authorizationUse { return }
    let header = try? credentials.authorization(for: origin, at: now)
    authorization = header.map { Authorization(header: $0, madeAt: now) }
  }

  // MARK: Answers

  private func verdict(for end: RequestEnd, on link: ConnectionPool.Link) -> Verdict {
    switch end {
    case .refused:
      return .retry("StreamRefused")
    case .unsent:
      return .refused
    case .lost(let reason):
      return .retry(reason, inDoubt: true)
    case .answered(let status, let body, let retryAfter):
      heardAt = clock.uptime
      link.hasWorked = true
      if (200..<300).contains(status) { return .accepted }
      return verdict(forError: status, body: body, retryAfter: retryAfter)
    }
  }

  private func verdict(forError status: Int, body: Bytes, retryAfter: String?) -> Verdict {
    let reason = (try? JSON(parsing: body))?["reason"]?.string?.asReason ?? "HTTP\(status)"
    switch status {
    case 404, 410:
      return .gone(reason, since: nil)
    case 406, 408, 429, 500...:
      // Edge's service throttles with 406.
      if let wait = RetryAfter.seconds(in: retryAfter, from: clock.now) {
        pausedUntil = max(pausedUntil, clock.uptime + wait)
      }
      return .retry(reason)
    case 401, 403:
      onError("\(origin.host) answers \(reason). Check `subject`, and that `key_file` is the key subscribed with.")
      return .failed(reason)
    default:
      // The fault is never the whole message's, since the other services may take it.
      return .failed(reason)
    }
  }
}
