import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// Pushes to APNs for one app and environment.
final class APNsTransport: Transport {
  private final class PreparedMessage: PreparedPayload {
    let transport: APNsTransport
    let message: APNsMessage
    /// With a device's id it makes the id of a push, which so stays the same when the push is repeated.
    let nonce: UInt128

    init(_ message: APNsMessage, nonce: UInt128, for transport: APNsTransport) {
      self.transport = transport
      self.message = message
      self.nonce = nonce
    }

    func send(
      to token: ArraySlice<UInt8>, device: Device.ID, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64
    ) -> Bool {
      let body = message.body.bytes(with: postscript)
      let pushID = nonce ^ UInt128(truncatingIfNeeded: device.row)
      return transport.send(message, body: body, to: token, id: pushID, yields: yields, ticket: ticket)
    }
  }

  /// Seconds. Apple refuses a token that is over an hour old, and a new one within 20 minutes on the same connection.
  private static let tokenLifetime = 45.0 * 60
  /// So many server errors in a row mean an outage, which probes ride out better than a million retries.
  private static let serverErrorLimit = 100
  /// One GOAWAY can refuse every open stream. Twice that, with nothing taken, is a server that takes nothing.
  private static let refusalLimitPerConnection = 2000

  @exclusivity(unchecked) var delegate: (any TransportDelegate)?
  private let clock: any TimeSource
  private let log: Log
  private let pool: ConnectionPool
  private var credentials: APNsCredentials
  private var errors: ErrorNote
  @exclusivity(unchecked) private var request: APNsRequest
  @exclusivity(unchecked) private var breaker = Breaker()
  @exclusivity(unchecked) private var serverErrorsInARow = 0
  @exclusivity(unchecked) private var refusalsInARow = 0
  /// This counts only new connections that were spoilt before they had worked.
  @exclusivity(unchecked) private var spoiltConnectionsInARow = 0
  /// The connection whose token was checked since the last flush.
  @exclusivity(unchecked) private var authorizedLink: ConnectionPool.Link?
  /// The open pushes to a topic with a suffix. A credential that does not cover one may still cover the app's alerts.
  @exclusivity(unchecked) private var ticketsToOtherTopics = Set<UInt64>()

  init(_ credentials: APNsCredentials, on loop: EventLoop, log: Log) {
    self.credentials = credentials
    self.log = log
    clock = loop.clock
    request = APNsRequest(credentials)
    errors = ErrorNote(channel: credentials.channelName, clock: loop.clock, log: log)
    pool = ConnectionPool(credentials.destination, size: credentials.connections, on: loop)
    pool.onEnd = { [self] link, ticket, end in delegate?.push(ticket, ended: verdict(for: end, of: ticket, on: link)) }
    pool.onChange = { [self] in delegate?.transportChanged() }
    pool.onLoss = { [self] reason, farewell in connectionLost(reason, farewell: farewell) }
  }

  /// Takes new keys and certificates. Pushes that are on their way finish on the old connections.
  func renew(_ credentials: APNsCredentials) {
    self.credentials = credentials
    request = APNsRequest(credentials)
    spoiltConnectionsInARow = 0
    breaker.reset()
    pool.renew(credentials.destination, size: credentials.connections)
  }

  // MARK: Transport

  var streamLimit: Int { breaker.isTripped ? 1 : pool.streamLimit }
  var freeStreams: Int { min(pool.freeStreams, ConnectionPool.burst, breaker.allowance(at: clock.uptime)) }
  var isAvailable: Bool { pool.failure == nil && breaker.isWorthWaitingFor(at: clock.uptime) }

  var condition: TransportCondition {
    TransportCondition(connections: pool.openCount, trouble: breaker.reason ?? pool.failure, lastError: errors.last)
  }

  func wake() {
    pool.wake()
  }

  func tick() {
    pool.tick()
  }

  func flush() {
    authorizedLink = nil
    pool.flush()
  }

  func close() {
    pool.close()
    authorizedLink = nil
    delegate = nil
  }

  func prepare(_ revision: Revision, alertID: String, language: String?) -> any PreparedPayload {
    let message = APNsMessage(revision, alertID: alertID, language: language, credentials: credentials)
    return PreparedMessage(message, nonce: UInt128(bigEndianBytes: revision.nonce), for: self)
  }

  // MARK: Sending

  private func send(
    _ message: APNsMessage, body: Bytes, to token: ArraySlice<UInt8>, id: UInt128, yields: Bool, ticket: UInt64
  ) -> Bool {
    guard let link = pool.freeLink(), link === authorizedLink || authorize(link) else { return false }
    request.fill(message, token: token, id: id, yields: yields, authorization: link.authorization)
    guard link.client?.send(request.headers, body: body, ticket: ticket) == true else { return false }
    if !message.otherTopic.isEmpty { ticketsToOtherTopics.insert(ticket) }
    breaker.pushWasSent()
    return true
  }

  /// Each connection gets its own token, made when first needed, so its age is the time since that connection saw it.
  private func authorize(_ link: ConnectionPool.Link) -> Bool {
    let now = ClockReading(clock)
    let age = link.authorizedAt.map(now.seconds(since:)) ?? .infinity
    if let key = credentials.signingKey, age > Self.tokenLifetime {
      do {
        link.authorization = "bearer \(try key.token(issuedAt: clock.now))".bytes
      } catch {
        park("\(error)")
        return false
      }
      link.authorizedAt = now
    }
    authorizedLink = link
    return true
  }

  // MARK: Answers

  private func verdict(for end: RequestEnd, of ticket: UInt64, on link: ConnectionPool.Link) -> Verdict {
    let isToOtherTopic = !ticketsToOtherTopics.isEmpty && ticketsToOtherTopics.remove(ticket) != nil
    switch end {
    case .answered(200, _, _):
      let hadTrouble = breaker.reason != nil || serverErrorsInARow + refusalsInARow > 0
      if hadTrouble || !link.hasWorked { noteSuccess(on: link) }
      return .accepted
    case .answered(let status, let body, _):
      defer { breaker.learnedNothing() }
      return act(on: APNsAnswer(status: status, body: body, isToOtherTopic: isToOtherTopic), from: link)
    case .refused:
      refusalsInARow += 1
      if refusalsInARow > Self.refusalLimitPerConnection * credentials.connections {
        park("APNs refuses every stream.")
      } else {
        breaker.learnedNothing()
      }
      return .refused
    case .unsent:
      breaker.learnedNothing()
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
      switch verdict {
      case .gone: noteSuccess(on: link)
      case .unknownToken: link.hasWorked = true
      default: break
      }
      return verdict
    case .serverError(let reason):
      serverErrorsInARow += 1
      if serverErrorsInARow >= Self.serverErrorLimit { park(APNsAnswer.explain(reason)) }
      return .retry(reason)
    case .credentialRefused(let reason):
      // An answer to a credential that was replaced meanwhile says nothing of the new one.
      if !link.isRetired { park(APNsAnswer.explain(reason)) }
      pool.retire(link)
      return .refused
    case .connectionSpoilt(let reason):
      if !link.isRetired { replace(link, spoiltBy: reason) }
      return .refused
    }
  }

  private func replace(_ link: ConnectionPool.Link, spoiltBy reason: String) {
    if !link.hasWorked { spoiltConnectionsInARow += 1 }
    if spoiltConnectionsInARow > credentials.connections {
      park(APNsAnswer.explain(reason))
    } else {
      errors.add("APNs answers \(reason)")
    }
    pool.retire(link)
  }

  private func noteSuccess(on link: ConnectionPool.Link) {
    link.hasWorked = true
    serverErrorsInARow = 0
    refusalsInARow = 0
    spoiltConnectionsInARow = 0
    guard breaker.isTripped, !link.isRetired else { return }
    log.info("The channel works again", ["channel": credentials.channelName])
    breaker.reset()
  }

  private func park(_ reason: String) {
    errors.add(reason)
    breaker.trip(reason, at: clock.uptime)
  }

  private func connectionLost(_ reason: String?, farewell: Bytes?) {
    guard let farewell else { return errors.add(reason ?? "The connection ended") }
    let said = (try? JSON(parsing: farewell))?["reason"]?.string ?? farewell.text
    log.info("APNs sent GOAWAY", ["channel": credentials.channelName, "reason": String(said.prefix(100))])
    if said.hasPrefix("BadCertificate") { park(APNsAnswer.explain(String(said.prefix(40)))) }
  }
}
