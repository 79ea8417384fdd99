import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// At most `count` requests at once, and `count` more in every `seconds`.
package struct RateLimit: Sendable {
  /// Limits of one name share their clients' allowances.
  fileprivate let name: String
  fileprivate var count: Int
  fileprivate let seconds: Double
  /// A limit that protects one account holds for the exempt networks too.
  fileprivate let protectsAccount: Bool

  package init(_ name: String, _ count: Int, per seconds: Double, protectsAccount: Bool = false) {
    self.name = name
    self.count = count
    self.seconds = seconds
    self.protectsAccount = protectsAccount
  }

  /// Tries of any secret that people type, such as a password or a pairing code, from one address.
  package static let signIn = RateLimit("sign-in", 60, per: 60)
  /// Guesses at one such secret.
  package static let guesses = RateLimit("guess", 10, per: 900, protectsAccount: true)
  /// How often one person may look for others by address or username, through whichever route.
  package static let personLookup = RateLimit("lookup", 60, per: 3600, protectsAccount: true)

  /// The same limit with the count of a setting, if that is given.
  package func withCount(from setting: Field?) throws(Problem) -> RateLimit {
    var limit = self
    limit.count = try setting?.int(1...100_000_000) ?? count
    return limit
  }

  /// The seconds of allowance that one request uses.
  fileprivate var cost: Double { seconds / Double(count) }
}

/// Applies rate limits by the generic cell rate algorithm: one time for each client, and nothing for an idle one.
package final class Throttle: Sendable {
  /// The section `rate_limits`.
  package struct Rules: Sendable {
    package let perAddress: RateLimit
    /// As large as `perAddress`, and kept apart from it.
    package let urgentPerAddress: RateLimit
    package let perCredential: RateLimit
    package let perDevice: RateLimit
    fileprivate let exempt: [IPNetwork]

    package init(_ section: Field?, exempt: [IPNetwork]) throws(Problem) {
      self.exempt = exempt
      perAddress = try RateLimit("address", 600, per: 60).withCount(from: section?["per_address"])
      urgentPerAddress = try RateLimit("urgent address", 600, per: 60).withCount(from: section?["per_address"])
      perCredential = try RateLimit("credential", 6000, per: 60).withCount(from: section?["per_key"])
      perDevice = try RateLimit("device", 600, per: 60).withCount(from: section?["per_device"])
    }
  }

  private struct Client: Hashable {
    let limit: String
    let name: String
  }

  private static let clientLimit = 100_000
  /// Seconds. It keeps rounding from refusing the last request of an allowance.
  private static let tolerance = 1e-6

  package let rules: Rules
  private let clock: any TimeSource
  /// The uptime at which each client's allowance is whole again.
  private let restedAt = Mutex<[Client: Double]>([:])

  package init(_ rules: Rules, clock: any TimeSource) {
    self.rules = rules
    self.clock = clock
  }

  /// Counts a request, or refuses it with a 429. Without a `name`, the address is the client.
  package func take(_ limit: RateLimit, for name: String? = nil, from address: IPAddress) throws(Problem) {
    let wait = count(limit, for: name, from: address, waitingUpTo: 0)
    guard wait > 0 else { return }
    let seconds = Int(wait.rounded(.up))
    let namedClient = limit.protectsAccount ? "account" : "credential"
    let client = name == nil ? "address" : namedClient
    let rate = "\(limit.count.grouped) in \(Int(limit.seconds).grouped) s"
    throw Problem(
      status: 429, code: "rate_limited", "The limit is \(rate) for each \(client). Wait \(seconds) s.",
      retryAfter: seconds)
  }

  /// For a client that must never be refused: the seconds, up to `longest`, by which its answer is to be held back.
  package func delay(_ limit: RateLimit, for name: String, from address: IPAddress, longest: Double) -> Double {
    count(limit, for: name, from: address, waitingUpTo: longest).clamped(to: 0...longest)
  }

  /// For a try that turned out to be no guess.
  package func giveBack(_ limit: RateLimit, for name: String) {
    restedAt.withLock { $0[Client(limit: limit.name, name: name)]? -= limit.cost }
  }

  /// Gives a client its whole allowance back.
  package func forget(_ limit: RateLimit, for name: String) {
    restedAt.withLock { $0[Client(limit: limit.name, name: name)] = nil }
  }

  /// Counts a request, unless it would have to wait longer than `patience` for its turn.
  /// - Returns: That wait in seconds.
  private func count(_ limit: RateLimit, for name: String?, from address: IPAddress, waitingUpTo patience: Double)
    -> Double
  {
    let isExempt = !limit.protectsAccount && rules.exempt.contains { $0.contains(address) }
    guard !isExempt else { return 0 }
    let client = Client(limit: limit.name, name: name ?? address.subscriber.description)
    let now = clock.uptime
    return restedAt.withLock { times in
      if times.count >= Self.clientLimit { times = Self.busiest(of: times, at: now) }
      let next = max(times[client] ?? now, now) + limit.cost
      let wait = next - now - limit.seconds - Self.tolerance
      if wait <= patience { times[client] = next }
      return wait
    }
  }

  /// Forgetting a client only gives it back its allowance, so those who have used least go first.
  private static func busiest(of times: [Client: Double], at now: Double) -> [Client: Double] {
    let threshold = max(now, times.values.sorted()[times.count / 2])
    return times.filter { $0.value > threshold }
  }
}
