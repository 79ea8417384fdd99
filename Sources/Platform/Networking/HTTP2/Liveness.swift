/// Decides when a quiet connection is asked for a sign of life, and when it is given up. All times are in seconds.
///
/// Only reads count. Writes succeed for a long time on a connection whose other end is gone.
struct Liveness {
  enum Action {
    case wait
    case ping
    case giveUp
  }

  /// How long the look-up, TCP, TLS and the server's first SETTINGS may take together.
  static let connectTimeout = 10.0
  /// How long a request may wait for its answer.
  static let requestTimeout = 12.0
  /// The silence before a PING while requests are open.
  static let quietWhenBusy = 2.0
  /// The silence before a PING on an idle connection. These PINGs also keep firewalls' tables fresh.
  static let quietWhenIdle = 30.0
  /// How long a PING may go unanswered before the connection gets no new requests.
  static let suspectAfter = 1.0
  /// How long a PING may go unanswered before the connection is given up.
  static let pingTimeout = 5.0

  /// Whether a PING is overdue, so that new requests had better go elsewhere.
  private(set) var isSuspect = false
  private let startedAt: Double
  private var busySince = 0.0
  private var pingedAt: Double?

  init(startedAt: Double) { self.startedAt = startedAt }

  func isOverdueConnecting(at now: Double) -> Bool { now - startedAt > Self.connectTimeout }

  mutating func becameBusy(at now: Double) { busySince = now }

  mutating func heardFromPeer() {
    pingedAt = nil
    isSuspect = false
  }

  mutating func check(at now: Double, lastRead: Double, isBusy: Bool) -> Action {
    if let pingedAt {
      let waited = now - pingedAt
      isSuspect = waited > Self.suspectAfter
      return waited > Self.pingTimeout ? .giveUp : .wait
    }
    let quietSince = isBusy ? max(lastRead, busySince) : lastRead
    let allowedSilence = isBusy ? Self.quietWhenBusy : Self.quietWhenIdle
    guard now - quietSince > allowedSilence else { return .wait }
    pingedAt = now
    return .ping
  }
}
