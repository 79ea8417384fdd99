import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// Pushes to one Firebase project, with HTTP v1.
final class FCMTransport: Transport {
  /// The access token in use.
  private struct Access {
    let header: Bytes
    /// The uptime at which the token arrived.
    let receivedAt: Double
    /// This is by the wall clock, which also runs while a machine sleeps.
    let expiresAt: Instant
  }

  /// So many server errors in a row mean an outage, which probes ride out better than a million retries.
  private static let serverErrorLimit = 100
  /// Seconds before its end at which an access token is renewed.
  private static let renewalMargin = 300.0
  /// Seconds until a failed renewal is tried again.
  private static let renewalPauses = 2.0...5.0
  /// Seconds for which a new access token is kept, since refusals of the one before can still be on their way.
  private static let youngTokenAge = 5.0
  /// Seconds of pause when FCM says that the quota is used up, and not for how long.
  private static let usualQuotaPause = 60.0

  var delegate: (any TransportDelegate)?
  private let loop: EventLoop
  private let pool: ConnectionPool
  private let headers = HeaderList()
  private let contentType = "application/json".bytes
  private var path = Bytes()
  private var authority = Bytes()
  private var credentials: FCMCredentials
  private var pacer: Pacer
  private var breaker = Breaker()
  private var errors: ErrorNote
  private var serverErrorsInARow = 0
  /// The uptime until which FCM wants no pushes.
  private var pausedUntil = 0.0
  private var access: Access?
  /// Why the last request for an access token failed.
  private var accessTrouble: String?
  private var accessRequest: Task<Void, Never>?
  /// The uptime at which to ask for an access token. It is infinite before `wake` and after `close`.
  private var nextAccessRequestAt = Double.infinity

  init(_ credentials: FCMCredentials, on loop: EventLoop, log: Log) {
    self.credentials = credentials
    self.loop = loop
    errors = ErrorNote(channel: credentials.channelName, clock: loop.clock, log: log)
    pacer = Pacer(perMinute: credentials.settings.quotaPerMinute, at: loop.clock.uptime)
    pool = ConnectionPool(credentials.destination, size: credentials.settings.connections, on: loop)
    pool.onEnd = { [self] link, ticket, end in delegate?.push(ticket, ended: verdict(for: end, on: link)) }
    pool.onChange = { [self] in delegate?.transportChanged() }
    pool.onLoss = { [self] reason, _ in
      if let reason { errors.add(reason) }
    }
    updateTarget()
  }

  /// Takes a new service account. Pushes that are on their way finish on the old connections.
  func renew(_ new: FCMCredentials) {
    if new.settings.quotaPerMinute != credentials.settings.quotaPerMinute {
      pacer = Pacer(perMinute: new.settings.quotaPerMinute, at: uptime)
    }
    credentials = new
    cancelAccessRequest()
    discardAccess()
    accessTrouble = nil
    updateTarget()
    breaker.reset()
    pool.renew(new.destination, size: new.settings.connections)
  }

  private func updateTarget() {
    path = "/v1/projects/\(percentEncoded(credentials.account.project))/messages:send".bytes
    authority = credentials.destination.endpoint.authority.bytes
  }

  private var uptime: Double { loop.clock.uptime }
  private var isPaused: Bool { uptime < pausedUntil }

  /// Why nothing can be sent, apart from the breaker.
  private var hindrance: String? {
    if isPaused { return "FCM has asked for a pause. Sending resumes by itself." }
    if access == nil, let accessTrouble { return accessTrouble }
    return pool.failure
  }

  // MARK: Transport

  var streamLimit: Int { breaker.isTripped ? 1 : pool.streamLimit }
  var isAvailable: Bool { hindrance == nil && breaker.isWorthWaitingFor(at: uptime) }

  var freeStreams: Int {
    guard access != nil, !isPaused else { return 0 }
    return min(pool.freeStreams, ConnectionPool.burst, breaker.allowance(at: uptime))
  }

  var condition: TransportCondition {
    TransportCondition(connections: pool.openCount, trouble: breaker.reason ?? hindrance, lastError: errors.last)
  }

  func wake() {
    if nextAccessRequestAt == .infinity { nextAccessRequestAt = 0 }
    pool.wake()
    requestAccessIfDue()
  }

  func tick() {
    pool.tick()
    if let access, loop.clock.now >= access.expiresAt { discardAccess() }
    requestAccessIfDue()
  }

  func flush() {
    pool.flush()
  }

  func close() {
    cancelAccessRequest()
    pool.close()
    nextAccessRequestAt = .infinity
    delegate = nil
  }

  func prepare(_ revision: Revision, alertID: String, language: String?) -> any PreparedPayload {
    let message = message(for: revision, alertID: alertID, language: language)
    let isUrgent = revision.priority.isUrgent
    return PlainPayload { [self] token, postscript, yields, ticket in
      guard access != nil, let client = pool.freeLink()?.client else { return false }
      guard pacer.take(isUrgent: isUrgent, at: uptime) else { return false }
      let body = message.body(to: token, postscript: postscript, yields: yields, now: loop.clock.now)
      return send(body, on: client, ticket: ticket)
    }
  }

  private func message(for revision: Revision, alertID: String, language: String?) -> any FCMMessage {
    if let verbatim = revision.content.verbatim {
      return VerbatimMessage(verbatim, data: revision.firebaseData(alertID: alertID))
    }
    let isShownByApp = credentials.settings.isShownByApp
    return ComposedMessage(revision, alertID: alertID, language: language, isShownByApp: isShownByApp)
  }

  private func send(_ body: Bytes, on client: any HTTP2Requester, ticket: UInt64) -> Bool {
    guard let access else { return false }
    headers.startPost(to: path, at: authority)
    headers.add("authorization", access.header, indexed: false)
    headers.add("content-type", contentType)
    guard client.send(headers, body: body, ticket: ticket) else { return false }
    breaker.pushWasSent()
    return true
  }

  // MARK: The access token

  /// One request runs at a time, while the old token stays in use.
  private func requestAccessIfDue() {
    guard accessRequest == nil, uptime >= nextAccessRequestAt else { return }
    let transport = LoopBound(self, on: loop)
    let now = loop.clock.now
    accessRequest = Task { [credentials] in
      do {
        let token = try await credentials.fetchAccessToken(at: now)
        guard !Task.isCancelled else { return }
        transport.execute { $0.accessGranted(token, requestedAt: now) }
      } catch {
        guard !Task.isCancelled else { return }
        let reason = "There is no access token for FCM. \(error)"
        transport.execute { $0.accessDenied(reason) }
      }
    }
  }

  private func accessGranted(_ token: AccessToken, requestedAt: Instant) {
    access = Access(header: "Bearer \(token.text)".bytes, receivedAt: uptime, expiresAt: requestedAt + token.lifetime)
    accessTrouble = nil
    accessRequestEnded(nextIn: max(token.lifetime / 2, token.lifetime - Self.renewalMargin))
  }

  private func accessDenied(_ reason: String) {
    errors.add(reason)
    accessTrouble = reason
    accessRequestEnded(nextIn: .random(in: Self.renewalPauses))
  }

  private func accessRequestEnded(nextIn seconds: Double) {
    accessRequest = nil
    nextAccessRequestAt = uptime + seconds
    delegate?.transportChanged()
  }

  private func cancelAccessRequest() {
    accessRequest?.cancel()
    accessRequest = nil
  }

  /// The next tick asks for a new token.
  private func discardAccess() {
    access = nil
    nextAccessRequestAt = 0
  }

  // MARK: Answers

  private func verdict(for end: RequestEnd, on link: ConnectionPool.Link) -> Verdict {
    defer { breaker.learnedNothing() }
    switch end {
    case .refused:
      return .retry("StreamRefused")
    case .unsent:
      return .refused
    case .lost(let reason):
      return .retry(reason, inDoubt: true)
    case .answered(200, _, _):
      link.hasWorked = true
      serverErrorsInARow = 0
      breaker.reset()
      return .accepted
    case .answered(let status, let body, let retryAfter):
      let wait = RetryAfter.seconds(in: retryAfter, from: loop.clock.now)
      return act(on: FCMAnswer(status: status, body: body), wait: wait)
    }
  }

  private func act(on answer: FCMAnswer, wait: Double?) -> Verdict {
    switch answer {
    case .verdict(let verdict):
      return verdict
    case .overQuota:
      pause(for: wait ?? Self.usualQuotaPause)
      errors.add("FCM answers QUOTA_EXCEEDED. Lower `quota_per_minute`, or ask Google for more.")
      return .retry("QUOTA_EXCEEDED")
    case .serverError(let reason):
      serverErrorsInARow += 1
      if let wait { pause(for: wait) }
      if serverErrorsInARow >= Self.serverErrorLimit { park("FCM keeps answering \(reason).") }
      return .retry(reason)
    case .staleAccess:
      if let access, uptime - access.receivedAt > Self.youngTokenAge { discardAccess() }
      park("FCM refuses the access token. A new one is tried.")
      return .refused
    case .projectRefused(let reason):
      park("FCM answers \(reason). Check that the project has the Cloud Messaging API on, and the account may use it.")
      return .refused
    }
  }

  private func pause(for seconds: Double) {
    pausedUntil = max(pausedUntil, uptime + seconds)
  }

  private func park(_ reason: String) {
    errors.add(reason)
    breaker.trip(reason, at: uptime)
  }
}
