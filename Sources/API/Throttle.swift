import TocsinNetworking
import TocsinSupport

/// Rate limits, by the generic cell rate algorithm: one time per client, and nothing for a client that is idle.
package final class Throttle: Sendable {
  /// At most `count` at once, and `count` more in every `seconds`.
  package struct Rate: Sendable {
    package var count: Int
    package var seconds: Double

    package init(_ count: Int, per seconds: Double) { (self.count, self.seconds) = (count, seconds) }
  }

  package enum Kind: Sendable {
    case address, credential, device, registration, signUp, signIn, reset
    /// These protect one account, so no network is exempt from them.
    case guess, account, mail, lookup

    fileprivate var isStrict: Bool { self == .guess || self == .account || self == .mail || self == .lookup }
  }

  package struct Settings: Sendable {
    package var exempt: [IPNetwork] = []
    package var rates: [Kind: Rate] = [
      .address: Rate(600, per: 60), .credential: Rate(6000, per: 60), .device: Rate(600, per: 60),
      .registration: Rate(120, per: 3600), .signUp: Rate(30, per: 3600), .signIn: Rate(60, per: 60),
      .reset: Rate(20, per: 3600),
      .guess: Rate(10, per: 900), .account: Rate(100, per: 3600), .mail: Rate(5, per: 3600),
      .lookup: Rate(60, per: 3600),
    ]

    package init() {}
  }

  private struct Client: Hashable {
    let kind: Kind
    let name: String
  }

  private static let clientLimit = 100_000

  private let settings: Settings
  private let clock: any TimeSource
  /// When each client's allowance is whole again.
  private let restedAt = Mutex<[Client: Double]>([:])

  package init(_ settings: Settings, clock: any TimeSource) { (self.settings, self.clock) = (settings, clock) }

  /// Without a `name`, the address is the client.
  package func take(_ kind: Kind, for name: String? = nil, from address: IPAddress) throws(Problem) {
    guard let (wait, rate) = count(kind, for: name, from: address, waitingUpTo: 0), wait > 0 else { return }
    let seconds = Int(wait.rounded(.up))
    throw Problem(
      status: 429, code: "rate_limited",
      "The limit is \(rate.count.grouped) in \(Int(rate.seconds).grouped) s for each \(name == nil ? "address" : kind.isStrict ? "account" : "credential"). Wait \(seconds) s.",
      retryAfter: seconds)
  }

  /// For a client that must never be refused: the seconds, up to `longest`, by which its answer is to be held back.
  package func delay(_ kind: Kind, for name: String, from address: IPAddress, longest: Double) -> Double {
    let wait = count(kind, for: name, from: address, waitingUpTo: longest)?.wait ?? 0
    return wait.clamped(to: 0...longest)
  }

  /// Counts a request, unless it would have to wait longer than `patience` for its turn.
  /// - Returns: That wait, or nil if no limit applies.
  private func count(_ kind: Kind, for name: String?, from address: IPAddress, waitingUpTo patience: Double) -> (
    wait: Double, rate: Rate
  )? {
    guard let rate = settings.rates[kind], kind.isStrict || !settings.exempt.contains(where: { $0.contains(address) })
    else { return nil }
    let client = Client(kind: kind, name: name ?? address.subscriber.description)
    let now = clock.uptime
    return restedAt.withLock { times in
      if times.count >= Self.clientLimit { times = Self.busiest(of: times, at: now) }
      let next = max(times[client] ?? now, now) + rate.seconds / Double(rate.count)
      let wait = next - now - rate.seconds - 1e-6
      if wait <= patience { times[client] = next }
      return (wait, rate)
    }
  }

  /// For a try that turned out to be no guess.
  package func giveBack(_ kind: Kind, for name: String) {
    guard let rate = settings.rates[kind] else { return }
    restedAt.withLock { $0[Client(kind: kind, name: name)]? -= rate.seconds / Double(rate.count) }
  }

  /// Forgetting a client only gives it back its allowance, so those who have used least go first.
  private static func busiest(of times: [Client: Double], at now: Double) -> [Client: Double] {
    let threshold = max(now, times.values.sorted()[times.count / 2])
    return times.filter { $0.value > threshold }
  }
}
