import Alerts
import Dispatch
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Pushes to browsers for one app: it encrypts on other threads, and keeps a pool for each push service.
package final class WebPushCarrier: Carrier {
  /// Pushes that are being encrypted or wait for a stream. Few, since an urgent one is encrypted after them.
  private static let window = 256
  /// Pushes to one service that have not ended. It keeps a stalled one from using up the node's unrecorded pushes.
  private static let serviceLimit = 2500
  /// A wildcard among the hosts lets strangers name any number of services.
  private static let serviceCount = 64
  private static let idleSeconds = 600.0

  package var delegate: (any CarrierDelegate)?
  private let loop: EventLoop
  private var settings: WebPushSettings
  private var errors: ErrorNote
  private var services: [String: PushService] = [:]
  /// Those from before a reload, until their pushes have ended.
  private var retired: [PushService] = []
  private var unsealed: [PushService.Letter] = []
  private var sealing: [UInt64: PushService] = [:]
  private var declined: [(ticket: UInt64, verdict: Verdict)] = []

  package init(_ settings: WebPushSettings, name: String, on loop: EventLoop, log: Log) {
    (self.settings, self.loop, errors) = (settings, loop, ErrorNote(channel: name, clock: loop.clock, log: log))
  }

  package func reconfigure(_ settings: WebPushSettings) {
    (self.settings, retired, services) = (settings, all, [:])
  }

  private var all: [PushService] { retired + services.values }

  package var streamLimit: Int { Self.window }
  package var freeStreams: Int {
    max(0, Self.window - sealing.count - declined.count - services.values.reduce(0) { $0 + $1.waiting })
  }
  package var isAvailable: Bool { true }
  package var condition: CarrierCondition {
    let failures = services.values.compactMap(\.pool.failure)
    return CarrierCondition(
      connections: all.reduce(0) { $0 + $1.pool.openCount },
      trouble: failures.count == services.count ? failures.first : nil, lastError: errors.last)
  }

  package func wake() {}

  package func parcel(for revision: Revision, alertID: String, language: String?) -> any Parcel {
    let message = WebPushMessage(revision, alertID: alertID, language: language)
    return PlainParcel { [self] token, postscript, _, ticket in
      let letter = PushService.Letter(
        ticket: ticket, subscription: Subscription(token: token), message: message,
        text: message.text.bytes(with: postscript))
      // Browsers withdraw the permission of a site whose pushes show nothing.
      if let verdict = revision.content.apple.isBackground ? .failed("BackgroundUnsupported") : take(letter) {
        declined.append((ticket, verdict))
      }
      return true
    }
  }

  /// Returns a verdict if the push cannot go now.
  private func take(_ letter: PushService.Letter) -> Verdict? {
    let authority = letter.subscription.authority
    if services[authority] == nil {
      guard Subscription.allows(authority, settings.hosts), let origin = Endpoint("https://" + authority) else {
        return .failed("HostNotAllowed")
      }
      if services.count >= Self.serviceCount, let idle = services.first(where: { $0.value.owed == 0 }) {
        services.removeValue(forKey: idle.key)?.close()
      }
      if services.count < Self.serviceCount { services[authority] = open(origin) }
    }
    guard let service = services[authority], service.owed < Self.serviceLimit else { return .retry("ServiceBusy") }
    if let obstacle = service.obstacle { return .retry(obstacle) }
    service.promise()
    sealing[letter.ticket] = service
    unsealed.append(letter)
    return nil
  }

  private func open(_ origin: Endpoint) -> PushService {
    let service = PushService(origin, settings, on: loop)
    service.onEnd = { [self] in delegate?.push($0, ended: $1) }
    service.onError = { [self] in errors.add($0) }
    service.pool.onChange = { [self] in
      service.advance()
      delegate?.carrierChanged()
    }
    return service
  }

  package func flush() {
    for chunk in exchange(&unsealed, with: []).chunks(of: 32) {
      DispatchQueue.global().async { [carrier = LoopBound(self, on: loop), chunk = Array(chunk)] in
        let sealed = chunk.map { letter in
          var letter = letter
          letter.body = (try? Agreement()).flatMap {
            WebPushCipher.seal(
              letter.text, for: letter.subscription.key, auth: letter.subscription.auth, from: $0)
          }
          return letter
        }
        carrier.execute { $0.post(sealed) }
      }
    }
    if !declined.isEmpty { loop.later { [self] in post([]) } }
  }

  private func post(_ letters: [PushService.Letter]) {
    for (ticket, verdict) in exchange(&declined, with: []) { delegate?.push(ticket, ended: verdict) }
    for letter in letters { sealing.removeValue(forKey: letter.ticket)?.add(letter) }
    for service in all { service.advance() }
    delegate?.carrierChanged()
  }

  package func tick() {
    for service in all {
      service.pool.tick()
      service.advance()
    }
    for (name, service) in services where service.owed == 0 && loop.clock.uptime - service.usedAt > Self.idleSeconds {
      services.removeValue(forKey: name)?.close()
    }
    let done = retired.filter { $0.owed == 0 }
    retired.removeAll { $0.owed == 0 }
    for service in done { service.close() }
  }

  package func close() {
    let (open, unsent) = (all, Array(sealing.keys) + declined.map(\.ticket))
    (services, retired, sealing, declined) = ([:], [], [:], [])
    for ticket in unsent { delegate?.push(ticket, ended: .refused) }
    for service in open { service.close() }
    delegate = nil
  }
}
