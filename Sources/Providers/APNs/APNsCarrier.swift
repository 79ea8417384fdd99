import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Pushes to APNs for one app and environment.
package final class APNsCarrier: Carrier {
  private final class Ready: Parcel {
    let carrier: APNsCarrier, message: APNsMessage, nonce: UInt128

    init(_ carrier: APNsCarrier, _ message: APNsMessage, nonce: UInt128) {
      (self.carrier, self.message, self.nonce) = (carrier, message, nonce)
    }

    func send(to token: ArraySlice<UInt8>, device: Int64, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64)
      -> Bool
    {
      carrier.send(
        message, body: message.body.bytes(with: postscript), to: token, id: nonce ^ UInt128(truncatingIfNeeded: device),
        yields: yields, ticket: ticket)
    }
  }

  /// Apple refuses a token that is over an hour old, and a new one within 20 minutes on the same connection.
  private static let tokenLifetime = 45.0 * 60
  /// So many server errors in a row mean an outage, which probes ride out better than a million retries.
  private static let outageAfter = 100

  @exclusivity(unchecked) package var delegate: (any CarrierDelegate)?
  private let name: String
  private let clock: any TimeSource
  private let log: Log
  private let pool: ConnectionPool
  private var settings: APNsSettings
  @exclusivity(unchecked) private var request: APNsRequest
  @exclusivity(unchecked) private var breaker = Breaker()
  @exclusivity(unchecked) private var serverErrors = 0
  @exclusivity(unchecked) private var refusals = 0
  /// New connections in a row that were spoilt before they had worked.
  @exclusivity(unchecked) private var spoilt = 0
  /// The connection whose token was checked since the last flush.
  @exclusivity(unchecked) private var authorized: ConnectionPool.Link?
  private var errors: ErrorNote

  package init(_ settings: APNsSettings, name: String, on loop: EventLoop, log: Log) {
    (self.settings, self.name, self.log, clock, request) = (settings, name, log, loop.clock, APNsRequest(settings))
    errors = ErrorNote(channel: name, clock: loop.clock, log: log)
    pool = ConnectionPool(settings.destination, size: settings.connections, on: loop)
    pool.onEnd = { [self] link, ticket, end in delegate?.push(ticket, ended: verdict(for: end, on: link)) }
    pool.onChange = { [self] in delegate?.carrierChanged() }
    pool.onLoss = { [self] in connectionLost($0, farewell: $1) }
  }

  /// Takes new keys and certificates. Pushes that are on their way finish on the old connections.
  package func reconfigure(_ settings: APNsSettings) {
    (self.settings, request, spoilt) = (settings, APNsRequest(settings), 0)
    breaker.reset()
    pool.renew(settings.destination, size: settings.connections)
  }

  package var streamLimit: Int { breaker.reason == nil ? pool.streamLimit : 1 }
  package var freeStreams: Int {
    min(pool.freeStreams, ConnectionPool.burst, breaker.allowance(at: clock.uptime) ?? .max)
  }
  package var isAvailable: Bool {
    pool.failure == nil && (breaker.isProbing || breaker.allowance(at: clock.uptime) != 0)
  }

  package var condition: CarrierCondition {
    CarrierCondition(connections: pool.openCount, trouble: breaker.reason ?? pool.failure, lastError: errors.last)
  }

  package func wake() { pool.wake() }
  package func tick() { pool.tick() }

  package func flush() {
    authorized = nil
    pool.flush()
  }

  package func close() {
    pool.close()
    (pool.onEnd, pool.onChange, pool.onLoss, delegate) = ({ _, _, _ in }, {}, { _, _ in }, nil)
  }

  package func parcel(for revision: Revision, alertID: String, language: String?) -> any Parcel {
    let message = APNsMessage(
      revision, alertID: alertID, language: language, hasCriticalAlerts: settings.hasCriticalAlerts)
    return Ready(self, message, nonce: UInt128(bigEndianBytes: revision.nonce))
  }

  private func send(
    _ message: APNsMessage, body: Bytes, to token: ArraySlice<UInt8>, id: UInt128, yields: Bool, ticket: UInt64
  )
    -> Bool
  {
    guard let link = pool.freeLink(), link === authorized || authorize(link) else { return false }
    request.fill(message, token: token, id: id, yields: yields, authorization: link.authorization)
    guard link.client?.send(request.headers, body: body, ticket: ticket) == true else { return false }
    breaker.sent()
    return true
  }

  /// Each connection gets its own token, made when first needed, so its age is the time since that connection saw it.
  private func authorize(_ link: ConnectionPool.Link) -> Bool {
    let (now, uptime) = (clock.now, clock.uptime)
    let age = link.authorizedAt.map { max(now.seconds(since: $0.wall), uptime - $0.uptime) } ?? .infinity
    if let key = settings.signingKey, age > Self.tokenLifetime {
      do { link.authorization = "bearer \(try key.token(issuedAt: now))".bytes } catch {
        park("\(error)")
        return false
      }
      link.authorizedAt = (now, uptime)
    }
    authorized = link
    return true
  }

  private func verdict(for end: RequestEnd, on link: ConnectionPool.Link) -> Verdict {
    switch end {
    case .answered(200, _, _):
      if !link.hasWorked || breaker.reason != nil || serverErrors + refusals > 0 { works(link) }
      return .accepted
    case .answered(let status, let body, _):
      defer { breaker.learnedNothing() }
      return act(on: APNsAnswer(status: status, body: body), from: link)
    case .refused:
      // One GOAWAY can refuse every open stream. Many times that, with nothing taken, is a server that takes nothing.
      refusals += 1
      if refusals > 2000 * settings.connections { park("APNs refuses every stream.") } else { breaker.learnedNothing() }
      return .refused
    case .lost(let reason):
      breaker.learnedNothing()
      return .retry(reason, inDoubt: true)
    }
  }

  private func act(on answer: APNsAnswer, from link: ConnectionPool.Link) -> Verdict {
    switch answer {
    case .verdict(let verdict):
      // Apple can close a connection for its bad tokens, and the next one need not wait for that.
      if case .gone = verdict { works(link) } else if case .unknownToken = verdict { link.hasWorked = true }
      return verdict
    case .serverError(let reason):
      serverErrors += 1
      if serverErrors >= Self.outageAfter { park(APNsAnswer.explain(reason)) }
      return .retry(reason)
    case .credentialRefused(let reason):
      // An answer to a credential that was replaced meanwhile says nothing of the new one.
      if !link.isRetired { park(APNsAnswer.explain(reason)) }
      pool.retire(link)
      return .refused
    case .connectionSpoilt(let reason):
      guard !link.isRetired else { return .refused }
      spoilt += link.hasWorked ? 0 : 1
      if spoilt > settings.connections {
        park(APNsAnswer.explain(reason))
      } else {
        errors.add("APNs answers \(reason)")
      }
      pool.retire(link)
      return .refused
    }
  }

  private func works(_ link: ConnectionPool.Link) {
    (link.hasWorked, serverErrors, refusals, spoilt) = (true, 0, 0, 0)
    guard breaker.reason != nil, !link.isRetired else { return }
    log.info("The channel works again", ["channel": name])
    breaker.reset()
  }

  private func park(_ reason: String) {
    errors.add(reason)
    breaker.trip(reason, at: clock.uptime)
  }

  private func connectionLost(_ reason: String?, farewell: Bytes?) {
    guard let farewell else { return errors.add(reason ?? "The connection ended") }
    let said = (try? JSON(parsing: farewell))?["reason"]?.string ?? farewell.text
    log.info("APNs sent GOAWAY", ["channel": name, "reason": String(said.prefix(100))])
    if said.hasPrefix("BadCertificate") { park(APNsAnswer.explain(String(said.prefix(40)))) }
  }
}
