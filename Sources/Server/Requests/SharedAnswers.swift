import TocsinCryptography
import TocsinFeatureKit
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The answers of public routes, each built once for everyone.
///
/// A change on this node shows at once. Any other, such as another node's or an expiry, shows with the next check of the
/// answer against the store. However many ask, there is one check or build of an answer at a time.
final class SharedAnswers: Sendable {
  /// What came of one check.
  private struct Entry: Sendable {
    let answer: SharedAnswer
    let edition: Sharing.Edition?
    let checked: Moment
    let isFixed: Bool
  }

  /// When a check began.
  private struct Moment: Sendable {
    let time: Instant
    let uptime: Double
    let publicChanges: Int

    /// Seconds, by the clock that has moved further in either direction. Infinite after a change on this node.
    func age(at now: Moment) -> Double {
      guard publicChanges >= now.publicChanges else { return .infinity }
      return max(abs(now.time.seconds(since: time)), now.uptime - uptime)
    }
  }

  private struct Check {
    let began: Moment
    let task: Task<SharedAnswer, any Error>
  }

  private struct State {
    var entries: [String: Entry] = [:]
    var checks: [String: Check] = [:]
    var bytes = 0
  }

  /// Seconds after which the next request has an answer checked.
  private static let checkInterval = 0.25
  /// Seconds for which an answer is still given to others while that check is under way.
  private static let longestAge = 0.75
  private static let byteLimit = 48 << 20
  /// Bytes that an entry takes beside its key and its body.
  private static let overhead = 2048

  private let state = Mutex(State())
  private let clock: any TimeSource
  private let changes: PublicChanges
  private let executor: any TaskExecutor

  init(clock: any TimeSource, changes: PublicChanges, executor: any TaskExecutor) {
    self.clock = clock
    self.changes = changes
    self.executor = executor
  }

  private var now: Moment { Moment(time: clock.now, uptime: clock.uptime, publicChanges: changes.count) }

  /// The answer, if it can be given without waiting for anything.
  func ready(_ key: String) -> SharedAnswer? {
    let now = now
    return state.withLock { state in
      guard let entry = state.entries[key] else { return nil }
      let age = entry.checked.age(at: now)
      if entry.isFixed || age < Self.checkInterval { return entry.answer }
      return age < Self.longestAge && state.checks[key] != nil ? entry.answer : nil
    }
  }

  /// The answer, after a check or a build if it needs one.
  /// - Parameter request: Makes a request with no credential, as of the time of the call.
  func answer(_ key: String, of route: Route, _ sharing: Sharing, to request: @escaping @Sendable () -> RequestContext)
    async throws -> SharedAnswer
  {
    let arrival = now
    while true {
      if let answer = ready(key) { return answer }
      let check = joinCheck(key) { [self] in try await runCheck(key, of: route, sharing, to: request) }
      let result = await check.task.result
      // A check that began before a change, or long before this request came, may have missed something.
      let isRecent = check.began.uptime >= arrival.uptime || check.began.age(at: arrival) < Self.longestAge
      if isRecent { return try result.get() }
    }
  }

  /// The check that is under way, or else a new one.
  private func joinCheck(_ key: String, run: @escaping @Sendable () async throws -> SharedAnswer) -> Check {
    state.withLock { state in
      if let check = state.checks[key] { return check }
      let began = now
      let task = Task.detached(executorPreference: executor) { [self] in
        defer { self.state.withLock { $0.checks[key] = nil } }
        return try await run()
      }
      let check = Check(began: began, task: task)
      state.checks[key] = check
      return check
    }
  }

  /// The edition is read before the answer is built, so a change between the two is found by the next check.
  private func runCheck(_ key: String, of route: Route, _ sharing: Sharing, to request: () -> RequestContext)
    async throws -> SharedAnswer
  {
    let began = now
    var checked: Entry?
    defer { store(checked, as: key) }

    var edition: Sharing.Edition?
    var isFixed = false
    switch sharing.source {
    case .fixed:
      isFixed = true
    case .stored(let read):
      let reader = request()
      edition = try await reader.database.read { try read(reader, $0) }
    case .unknown:
      break
    }
    let answer: SharedAnswer
    if let edition, let known = state.withLock({ $0.entries[key] }), Self.isSame(edition, as: known.edition) {
      answer = known.answer
    } else {
      answer = SharedAnswer(try await route.handler(request()), variesBy: sharing.variesBy)
    }
    if answer.isPublic { checked = Entry(answer: answer, edition: edition, checked: began, isFixed: isFixed) }
    return answer
  }

  private static func isSame<Value: Equatable>(_ edition: Value, as other: Sharing.Edition?) -> Bool {
    edition == other as? Value
  }

  // MARK: Memory

  private func store(_ entry: Entry?, as key: String) {
    state.withLock { state in
      if let old = state.entries.removeValue(forKey: key) { state.bytes -= Self.size(of: old, as: key) }
      guard let entry else { return }
      let size = Self.size(of: entry, as: key)
      if state.bytes + size > Self.byteLimit { Self.dropStalerHalf(of: &state) }
      state.entries[key] = entry
      state.bytes += size
    }
  }

  private static func size(of entry: Entry, as key: String) -> Int {
    overhead + key.utf8.count + entry.answer.size
  }

  /// An answer that is in demand was checked a moment ago, and so stays.
  private static func dropStalerHalf(of state: inout State) {
    for (key, entry) in state.entries.sorted(by: { $0.value.checked.uptime < $1.value.checked.uptime }) {
      guard state.bytes > byteLimit / 2 else { return }
      state.entries[key] = nil
      state.bytes -= size(of: entry, as: key)
    }
  }
}
