import TocsinStore
import TocsinSupport

/// Writes to the store every few seconds, so that a server with nothing to do still knows when it could take no alert.
final class Heartbeat: Sendable {
  private struct State {
    var failure: String?
    /// The uptime at which the write that is under way began.
    var waitingSince: Double?
  }

  /// Seconds after which a write that has not ended counts as failed.
  private static let patience = 15.0
  private static let pauseAfterFailure = 0.25

  private let state = Mutex(State())

  /// Runs until its task is cancelled.
  func run(on database: AppDatabase) async {
    while !Task.isCancelled {
      state.withLock { $0.waitingSince = SystemClock().uptime }
      var failure: String?
      do {
        try await database.write(.urgent) { try $0.clock.recordHeartbeat() }
      } catch {
        failure = "\(error)"
      }
      state.withLock { [failure] in $0 = State(failure: failure) }
      try? await Task.sleep(for: .seconds(failure == nil ? ClockStore.heartbeatInterval : Self.pauseAfterFailure))
    }
  }

  /// Why the store takes no writes, if it does not.
  var trouble: String? {
    let state = state.withLock { $0 }
    if let since = state.waitingSince, SystemClock().uptime - since > Self.patience {
      return "A write has been waiting for over \(Int(Self.patience)) s."
    }
    return state.failure
  }
}
