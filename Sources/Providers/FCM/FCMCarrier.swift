import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Pushes to one Firebase project, with HTTP v1.
package final class FCMCarrier: Carrier {
  private static let outageAfter = 100

  package var delegate: (any CarrierDelegate)?
  private let loop: EventLoop
  private let pool: ConnectionPool
  private let headers = HeaderList()
  private var settings: FCMSettings
  private var pacer: Pacer
  private var breaker = Breaker()
  private var errors: ErrorNote
  private var access: (header: Bytes, since: Double, until: Instant)?
  private var accessTrouble: String?
  private var renewal: Task<Void, Never>?
  private var renewAt = Double.infinity, pausedUntil = 0.0
  private var serverErrors = 0
  private var path = Bytes(), authority = Bytes()

  package init(_ settings: FCMSettings, name: String, on loop: EventLoop, log: Log) {
    (self.settings, self.loop, errors) = (settings, loop, ErrorNote(channel: name, clock: loop.clock, log: log))
    pacer = Pacer(perMinute: settings.quotaPerMinute, at: loop.clock.uptime)
    pool = ConnectionPool(settings.destination, size: settings.connections, on: loop)
    pool.onEnd = { [self] link, ticket, end in delegate?.push(ticket, ended: verdict(for: end, on: link)) }
    pool.onChange = { [self] in delegate?.carrierChanged() }
    pool.onLoss = { [self] reason, _ in if let reason { errors.add(reason) } }
    address()
  }

  package func reconfigure(_ new: FCMSettings) {
    if new.quotaPerMinute != settings.quotaPerMinute { pacer = Pacer(perMinute: new.quotaPerMinute, at: uptime) }
    exchange(&renewal, with: nil)?.cancel()
    (settings, access, accessTrouble, renewAt) = (new, nil, nil, 0)
    address()
    breaker.reset()
    pool.renew(new.destination, size: new.connections)
  }

  private func address() {
    path = "/v1/projects/\(percentEncoded(settings.account.project))/messages:send".bytes
    authority = settings.destination.endpoint.authority.bytes
  }

  private var uptime: Double { loop.clock.uptime }
  private var pause: String? { uptime < pausedUntil ? "FCM has asked for a pause. Sending resumes by itself." : nil }
  private var hindrance: String? { pause ?? (access == nil ? accessTrouble : nil) ?? pool.failure }

  package var streamLimit: Int { breaker.reason == nil ? pool.streamLimit : 1 }
  package var freeStreams: Int {
    access == nil || pause != nil
      ? 0 : min(pool.freeStreams, ConnectionPool.burst, breaker.allowance(at: uptime) ?? .max)
  }
  package var isAvailable: Bool { hindrance == nil && (breaker.isProbing || breaker.allowance(at: uptime) != 0) }
  package var condition: CarrierCondition {
    CarrierCondition(connections: pool.openCount, trouble: breaker.reason ?? hindrance, lastError: errors.last)
  }

  package func wake() {
    if renewAt == .infinity { renewAt = 0 }
    pool.wake()
    renewIfDue()
  }

  package func tick() {
    pool.tick()
    // By the wall clock, which also runs while a machine sleeps.
    if let access, loop.clock.now >= access.until { (self.access, renewAt) = (nil, 0) }
    renewIfDue()
  }

  package func flush() { pool.flush() }

  package func close() {
    exchange(&renewal, with: nil)?.cancel()
    pool.close()
    (pool.onEnd, pool.onChange, pool.onLoss, delegate, renewAt) = ({ _, _, _ in }, {}, { _, _ in }, nil, .infinity)
  }

  package func parcel(for revision: Revision, alertID: String, language: String?) -> any Parcel {
    let message = FCMMessage(revision, alertID: alertID, language: language)
    return PlainParcel { [self] token, postscript, yields, ticket in
      guard let access, let client = pool.freeLink()?.client, pacer.take(isUrgent: message.isUrgent, at: uptime) else {
        return false
      }
      headers.startPost(to: path, at: authority)
      headers.add("authorization", access.header, indexed: false)
      headers.add("content-type", "application/json".bytes)
      let body = message.body(to: token, postscript: postscript, yields: yields, now: loop.clock.now)
      guard client.send(headers, body: body, ticket: ticket) else { return false }
      breaker.sent()
      return true
    }
  }

  /// One renewal at a time, five minutes early, while the old token stays in use.
  private func renewIfDue() {
    guard renewal == nil, uptime >= renewAt else { return }
    renewal = Task { [carrier = LoopBound(self, on: loop), settings, now = loop.clock.now] in
      do {
        let (token, lifetime) = try await settings.accessToken(at: now)
        guard !Task.isCancelled else { return }
        carrier.execute {
          ($0.access, $0.accessTrouble) = (("Bearer \(token)".bytes, $0.uptime, now + lifetime), nil)
          $0.renewalEnded(nextIn: max(lifetime / 2, lifetime - 300))
        }
      } catch {
        guard !Task.isCancelled else { return }
        carrier.execute { [reason = "There is no access token for FCM. \(error)"] in
          $0.errors.add(reason)
          $0.accessTrouble = reason
          $0.renewalEnded(nextIn: .random(in: 2...5))
        }
      }
    }
  }

  private func renewalEnded(nextIn seconds: Double) {
    (renewal, renewAt) = (nil, uptime + seconds)
    delegate?.carrierChanged()
  }

  private func verdict(for end: RequestEnd, on link: ConnectionPool.Link) -> Verdict {
    defer { breaker.learnedNothing() }
    switch end {
    case .refused: return .retry("StreamRefused")
    case .lost(let reason): return .retry(reason, inDoubt: true)
    case .answered(200, _, _):
      (link.hasWorked, serverErrors) = (true, 0)
      breaker.reset()
      return .accepted
    case .answered(let status, let body, let retryAfter):
      return act(on: FCMAnswer(status: status, body: body), wait: loop.clock.now.wait(asked: retryAfter))
    }
  }

  private func act(on answer: FCMAnswer, wait: Double?) -> Verdict {
    switch answer {
    case .verdict(let verdict): return verdict
    case .overQuota:
      pausedUntil = max(pausedUntil, uptime + (wait ?? 60))
      errors.add("FCM answers QUOTA_EXCEEDED. Lower `quota_per_minute`, or ask Google for more.")
      return .retry("QUOTA_EXCEEDED")
    case .serverError(let reason):
      serverErrors += 1
      if let wait { pausedUntil = max(pausedUntil, uptime + wait) }
      if serverErrors >= Self.outageAfter { park("FCM keeps answering \(reason).") }
      return .retry(reason)
    case .staleAccess:
      // Answers to the token before it can still be on their way, so a young token is given a few seconds.
      if let access, uptime - access.since > 5 { (self.access, renewAt) = (nil, 0) }
      park("FCM refuses the access token. A new one is tried.")
      return .refused
    case .projectRefused(let reason):
      park("FCM answers \(reason). Check that the project has the Cloud Messaging API on, and the account may use it.")
      return .refused
    }
  }

  private func park(_ reason: String) {
    errors.add(reason)
    breaker.trip(reason, at: uptime)
  }
}
