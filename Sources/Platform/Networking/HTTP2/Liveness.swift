/// Decides when a quiet connection is asked for a sign of life, and when it is given up.
///
/// Only reads count. Writes succeed for a long time on a connection whose other end is gone.
struct Liveness {
  enum Action { case wait, ping, giveUp }

  static let connectTimeout = 10.0
  static let requestTimeout = 12.0
  /// Silence before a PING, with requests open and without. The second also keeps firewalls' tables fresh.
  static let quietWhenBusy = 2.0, quietWhenIdle = 30.0
  static let pingTimeout = 5.0

  private let startedAt: Double
  private var busySince = 0.0
  private var pingedAt: Double?
  /// Whether a PING is overdue, so that new requests had better go elsewhere.
  private(set) var isSuspect = false

  init(startedAt: Double) { self.startedAt = startedAt }

  func isOverdueConnecting(at now: Double) -> Bool { now - startedAt > Self.connectTimeout }

  mutating func becameBusy(at now: Double) { busySince = now }

  mutating func heard() { (pingedAt, isSuspect) = (nil, false) }

  mutating func check(at now: Double, lastRead: Double, isBusy: Bool) -> Action {
    if let pingedAt {
      isSuspect = now - pingedAt > 1
      return now - pingedAt > Self.pingTimeout ? .giveUp : .wait
    }
    let isQuiet = isBusy ? now - max(lastRead, busySince) > Self.quietWhenBusy : now - lastRead > Self.quietWhenIdle
    guard isQuiet else { return .wait }
    pingedAt = now
    return .ping
  }
}
