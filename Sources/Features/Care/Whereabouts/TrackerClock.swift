import TocsinGeo
import TocsinStore
import TocsinSupport

/// Puts one tracker's fixes in order, and notices when its clock is wrong.
struct TrackerClock: Codable, Sendable {
  /// The names are stored, and are those of the API.
  enum Fault: String, Codable {
    case ahead, behind
  }

  /// The fixes of one request, each with the time that counts.
  struct Sorted {
    /// Those to judge, oldest first.
    var fresh: [Fix] = []
    /// Those older than the tracker's newest. They belong in the history, and raise nothing.
    var late: [Fix] = []
    /// Whether the tracker has sent its newest fix once more, as a ping or a heartbeat does.
    var hasRepeated = false
  }

  /// The newest fix of a request that was dated well before its arrival.
  private struct Laggard: Codable {
    let claimed: Instant
    let arrival: Instant
  }

  /// Seconds by which a clock may be off and still count as right.
  private static let tolerance = 2 * Seconds.minute
  /// Seconds by which fixes that are in order must lag to put the clock in doubt.
  private static let longLag = 15 * Seconds.minute
  private static let laggardsInARow = 3
  /// GPS counts weeks in ten bits, and some receivers miss that the count has started over.
  private static let rollover = 1024 * 7 * Seconds.day
  /// Seconds of backlog that a tracker may send after a rollover.
  private static let longestBacklog = 30 * Seconds.day

  /// While there is one, the time of arrival counts.
  private var fault: Fault?
  /// Whether the newest fix was dated 1,024 weeks back. Such a date can be mended exactly.
  private var hasRolledOver = false
  /// The newest fix as the tracker dated it.
  private var newestClaim: Fix?
  private var laggards: [Laggard] = []

  init(after newest: Fix? = nil) {
    newestClaim = newest
  }

  /// - Parameters:
  ///   - reported: Oldest first, by the tracker's clock.
  ///   - floor: The time of the fix that was judged last.
  mutating func sort(_ reported: [Fix], after floor: Instant?, arrivingAt now: Instant) -> Sorted {
    var sorted = Sorted()
    var claims = reported.map { Self.claim(of: $0, arrivingAt: now) }
    sorted.hasRepeated = claims.contains(where: isRepeat)
    claims.removeAll(where: isRepeat)
    guard let last = claims.last, let lastReported = reported.last else { return sorted }

    checkClock(by: last.time, arrivingAt: now)
    // A wrong clock still measures the seconds between the fixes of one request.
    let shift = fault == nil ? 0 : now.seconds(since: last.time)
    hasRolledOver = Self.isRolledOver(lastReported.claimedTime, arrivingAt: now)
    for claim in claims where !isRepeat(claim) {
      var fix = claim
      fix.time = min(now, claim.time + shift)
      if claim.time < newestClaim?.time ?? .epoch {
        sorted.late.append(fault == nil ? fix : claim.dated(atLatest: now))
        continue
      }
      fix.time = max(fix.time, floor ?? .epoch)
      sorted.fresh.append(fix)
      newestClaim = fault == nil ? claim.dated(atLatest: now) : claim
    }
    return sorted
  }

  /// How the clock is wrong, for the caretakers to hear.
  var knownFault: Fault? { hasRolledOver ? .behind : fault }

  mutating func clampTimes(to now: Instant) {
    newestClaim = newestClaim?.dated(atLatest: now)
    laggards = []
  }

  /// The fix with the tracker's own time, and any rollover undone.
  private static func claim(of fix: Fix, arrivingAt now: Instant) -> Fix {
    let time = fix.claimedTime + (isRolledOver(fix.claimedTime, arrivingAt: now) ? rollover : 0)
    var claim = fix
    claim.setTime(time, now: time)
    return claim
  }

  private static func isRolledOver(_ claimed: Instant, arrivingAt now: Instant) -> Bool {
    (-Seconds.day...longestBacklog).contains(now.seconds(since: claimed + rollover))
  }

  private func isRepeat(_ claim: Fix) -> Bool {
    guard let newestClaim else { return false }
    return claim.time == newestClaim.time && claim.position == newestClaim.position
      && claim.accuracy == newestClaim.accuracy
  }

  /// Whenever the clock proves to have been set, its earlier times no longer say which fix is late.
  private mutating func checkClock(by claimed: Instant, arrivingAt now: Instant) {
    let lag = now.seconds(since: claimed)
    guard lag > Self.tolerance else {
      let found: Fault? = lag < -Self.tolerance ? .ahead : nil
      if fault == .ahead, claimed < newestClaim?.time ?? .epoch { newestClaim = nil }
      fault = found
      laggards = []
      return
    }
    let isOlder = claimed < newestClaim?.time ?? .epoch
    guard isOlder || (fault == nil && lag > Self.longLag) else {
      laggards = []
      return
    }
    laggards = (laggards + [Laggard(claimed: claimed, arrival: now)]).suffix(Self.laggardsInARow)
    guard areLaggardsInStep(whileOlder: isOlder) else { return }
    fault = .behind
    newestClaim = nil
    laggards = []
  }

  /// A backlog is old too, but its times advance much faster than its fixes arrive.
  private func areLaggardsInStep(whileOlder isOlder: Bool) -> Bool {
    guard laggards.count == Self.laggardsInARow, let first = laggards.first, let last = laggards.last,
      zip(laggards, laggards.dropFirst()).allSatisfy({ $0.claimed <= $1.claimed })
    else { return false }
    let advance = last.claimed.seconds(since: first.claimed)
    let elapsed = last.arrival.seconds(since: first.arrival)
    let shortestProof = isOlder ? 1 : Seconds.minute
    // Trackers count in whole seconds.
    return advance > 0 && elapsed >= shortestProof && advance <= 2 * elapsed + 1
  }
}

extension Fix {
  fileprivate func dated(atLatest now: Instant) -> Fix {
    var fix = self
    fix.time = min(time, now)
    return fix
  }
}
