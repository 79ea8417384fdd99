import Dispatch
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// Pushes to browsers for one app. It encrypts on other threads, and keeps a pool for each push service.
final class WebPushTransport: Transport {
  /// A push that ended before it left. Its verdict is given after the next flush, and never from within `send`.
  private struct DeclinedPush {
    let ticket: UInt64
    let verdict: Verdict
  }

  /// Pushes that are being encrypted or wait for a stream. They are few, since an urgent one is encrypted after them.
  private static let window = 256
  /// Pushes that one job on another thread encrypts.
  private static let encryptionChunk = 32
  /// Open pushes to one service. The limit keeps a stalled service from using up the node's unrecorded pushes.
  private static let openPushLimit = 2500
  /// Services at a time. A wildcard among the hosts lets strangers name any number of them.
  private static let serviceLimit = 64
  /// Seconds after its last push at which a service's connections are closed.
  private static let idleTime = 600.0

  var delegate: (any TransportDelegate)?
  private let loop: EventLoop
  private var credentials: WebPushCredentials
  private var errors: ErrorNote
  /// By authority.
  private var services: [String: PushService] = [:]
  /// The services from before a renewal, until their pushes have ended.
  private var retiredServices: [PushService] = []
  /// The pushes that the next flush hands over for encryption.
  private var unflushed: [BrowserPush] = []
  /// The service of each push that is not yet encrypted, by its ticket.
  private var awaitingEncryption: [UInt64: PushService] = [:]
  private var declined: [DeclinedPush] = []

  init(_ credentials: WebPushCredentials, on loop: EventLoop, log: Log) {
    self.credentials = credentials
    self.loop = loop
    errors = ErrorNote(channel: credentials.channel.description, clock: loop.clock, log: log)
  }

  /// Takes a new key. Pushes that are on their way finish on the old connections.
  func renew(_ credentials: WebPushCredentials) {
    self.credentials = credentials
    retiredServices = allServices
    services = [:]
  }

  private var allServices: [PushService] { retiredServices + services.values }

  // MARK: Transport

  var streamLimit: Int { Self.window }
  /// One service's trouble says nothing of the others.
  var isAvailable: Bool { true }

  var freeStreams: Int {
    let waiting = services.values.reduce(0) { $0 + $1.waitingPushes }
    let held = awaitingEncryption.count + declined.count + waiting
    return max(0, Self.window - held)
  }

  var condition: TransportCondition {
    let connections = allServices.reduce(0) { $0 + $1.pool.openCount }
    let failures = services.values.compactMap(\.pool.failure)
    let trouble = failures.count == services.count ? failures.first : nil
    return TransportCondition(connections: connections, trouble: trouble, lastError: errors.last)
  }

  /// Nothing is opened ahead, since only a push names its service.
  func wake() {}

  func prepare(_ revision: Revision, alertID: String, language: String?) -> any PreparedPayload {
    let message = WebPushMessage(revision, alertID: alertID, language: language)
    let isBackground = revision.content.apple.isBackground
    return PlainPayload { [self] token, postscript, _, ticket in
      let push = BrowserPush(
        ticket: ticket, subscription: Subscription(token: token), message: message,
        plaintext: message.text.bytes(with: postscript))
      // Browsers withdraw the permission of a site whose pushes show nothing.
      if let verdict = isBackground ? .failed("BackgroundUnsupported") : take(push) {
        declined.append(DeclinedPush(ticket: ticket, verdict: verdict))
      }
      return true
    }
  }

  func flush() {
    let transport = LoopBound(self, on: loop)
    for chunk in exchange(&unflushed, with: []).chunks(of: Self.encryptionChunk) {
      let pushes = Array(chunk)
      DispatchQueue.global().async {
        let encrypted = pushes.map { $0.encrypted() }
        transport.execute { $0.post(encrypted) }
      }
    }
    if !declined.isEmpty {
      loop.later { [self] in post([]) }
    }
  }

  func tick() {
    for service in allServices {
      service.pool.tick()
      service.advance()
    }
    closeUnusedServices()
  }

  func close() {
    let openServices = allServices
    let unsent = Array(awaitingEncryption.keys) + declined.map(\.ticket)
    services = [:]
    retiredServices = []
    unflushed = []
    awaitingEncryption = [:]
    declined = []
    for ticket in unsent { delegate?.push(ticket, ended: .refused) }
    for service in openServices { service.close() }
    delegate = nil
  }

  // MARK: Pushes

  /// Returns a verdict if the push cannot go now.
  private func take(_ push: BrowserPush) -> Verdict? {
    let authority = push.subscription.authority
    if services[authority] == nil {
      let isAllowed = PushHosts.allows(authority, among: credentials.settings.allowedHosts)
      guard isAllowed, let origin = Endpoint("https://" + authority) else { return .failed("HostNotAllowed") }
      if makeRoomForService() { services[authority] = openService(at: origin) }
    }
    guard let service = services[authority], service.openPushes < Self.openPushLimit else {
      return .retry("ServiceBusy")
    }
    if let obstacle = service.obstacle { return .retry(obstacle) }
    service.expectPush()
    awaitingEncryption[push.ticket] = service
    unflushed.append(push)
    return nil
  }

  /// Gives the declined pushes their verdicts, and the encrypted ones to their services.
  private func post(_ encrypted: [BrowserPush]) {
    for push in exchange(&declined, with: []) { delegate?.push(push.ticket, ended: push.verdict) }
    for push in encrypted { awaitingEncryption.removeValue(forKey: push.ticket)?.add(push) }
    for service in allServices { service.advance() }
    delegate?.transportChanged()
  }

  // MARK: Services

  /// Closes an idle service if there are too many. Returns whether another can be opened.
  private func makeRoomForService() -> Bool {
    if services.count >= Self.serviceLimit, let idle = services.first(where: \.value.isIdle) {
      services.removeValue(forKey: idle.key)?.close()
    }
    return services.count < Self.serviceLimit
  }

  private func openService(at origin: Endpoint) -> PushService {
    let service = PushService(origin, credentials, on: loop)
    service.onEnd = { [self] ticket, verdict in delegate?.push(ticket, ended: verdict) }
    service.onError = { [self] error in errors.add(error) }
    service.pool.onChange = { [self] in
      service.advance()
      delegate?.transportChanged()
    }
    return service
  }

  private func closeUnusedServices() {
    for (authority, service) in services where service.isIdle && loop.clock.uptime - service.usedAt > Self.idleTime {
      services.removeValue(forKey: authority)?.close()
    }
    let finished = retiredServices.filter(\.isIdle)
    retiredServices.removeAll(where: \.isIdle)
    for service in finished { service.close() }
  }
}
