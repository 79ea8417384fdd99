import TocsinFormats
import TocsinSupport

/// Shows an alert's progress as it is sent.
struct AlertFollower {
  /// After this many seconds without progress, the server is asked what is wrong.
  private static let patience = 2.0
  /// Most alerts are done within this many seconds, so they are polled more often until then.
  private static let quickPeriod = 5.0
  private static let quickPollInterval = Duration.milliseconds(50)
  private static let slowPollInterval = Duration.milliseconds(250)

  let client: Client
  /// Whether it prints nothing on standard output.
  var isQuiet = false
  private let clock = SystemClock()

  init(client: Client) { self.client = client }

  /// Returns once no push is pending.
  func followPushes(of id: String) async throws {
    let start = clock.uptime
    var lastPending: Int?
    var movedAt = start
    var shownTroubles = Set<String>()
    defer { ProgressBar.clear() }
    while true {
      let alert = try await client.call("GET", "/v1/alerts/\(id)")
      let counts = alert["counts"] ?? [:]
      let targeted = counts.number(of: "targeted")
      let pending = counts.number(of: "pending")
      if pending == 0, alert.text(of: "state") != "sending" {
        ProgressBar.clear()
        guard !isQuiet else { return }
        let hadEarlierPushes = alert.number(of: "most_accepted") > 0
        if targeted == 0, hadEarlierPushes { return say("No further push was sent. An earlier revision was accepted.") }
        let isOnlyForPeople = targeted == 0 && alert["people"]?.number(of: "targeted") ?? 0 > 0
        if isOnlyForPeople { return say("No push was sent, since none of the alert's people has a device.") }
        return showPushes(counts, seconds: clock.uptime - start)
      }
      if pending != lastPending {
        lastPending = pending
        movedAt = clock.uptime
      }
      if clock.uptime - movedAt > Self.patience {
        movedAt = clock.uptime
        await showNewTroubles(shown: &shownTroubles)
      }
      let done = targeted - pending
      ProgressBar.show(done, of: targeted, "\(done.grouped) of \(targeted.grouped)")
      try await pause(since: start)
    }
  }

  /// Follows the emails, texts and calls for up to `seconds`, since a step may be hours away, and shows where they stand.
  @discardableResult func followPeople(of id: String, for seconds: Double) async throws -> AlertProgress {
    let start = clock.uptime
    defer { ProgressBar.clear() }
    while true {
      let progress = AlertProgress(alert: try await client.call("GET", "/v1/alerts/\(id)"))
      guard progress.isAnythingToCome, clock.uptime - start < seconds else {
        ProgressBar.clear()
        for line in progress.summary where !isQuiet { say(line) }
        return progress
      }
      let targeted = progress.people.number(of: "targeted")
      let reached = progress.people.number(of: "reached")
      ProgressBar.show(reached, of: targeted, "\(reached.grouped) of \(countedPeople(targeted))")
      try await pause(since: start)
    }
  }

  private func pause(since start: Double) async throws {
    let isEarly = clock.uptime - start < Self.quickPeriod
    try await Task.sleep(for: isEarly ? Self.quickPollInterval : Self.slowPollInterval)
  }

  private func showPushes(_ counts: JSON, seconds: Double) {
    let targeted = counts.number(of: "targeted")
    let outcomes = ["accepted", "failed", "expired", "cancelled"].map { "\(counts.number(of: $0).grouped) \($0)" }
    let roundedSeconds = (seconds * 100).rounded() / 100
    say("\(targeted.grouped) targeted: \(outcomes.joined(separator: ", ")), in \(roundedSeconds) s.")
  }

  private func showNewTroubles(shown: inout Set<String>) async {
    // Only an admin may read the status, so a refusal is not an error.
    let status = try? await client.call("GET", "/v1/status")
    for channel in status?["channels"]?.array ?? [] {
      guard let trouble = channel["error"]?.string, shown.insert(trouble).inserted else { continue }
      ProgressBar.clear()
      File.standardError.print("Waiting: \(trouble)")
    }
  }
}
