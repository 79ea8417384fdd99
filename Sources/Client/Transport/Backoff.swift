/// The pauses between the tries of something that keeps failing.
struct Backoff: Sendable {
  /// Seconds.
  private static let firstPause = 1.0
  private static let longestPause = 15.0
  private static let longestRequestedPause = 60.0

  private var nextPause = firstPause

  /// Each pause is up to twice as long as the one before. They vary, so that a crowd of phones does not return at once.
  mutating func pause(after error: TocsinError?) async throws {
    let requested = min(error?.refusal?.retryAfter ?? 0, Self.longestRequestedPause)
    let seconds = max(requested, .random(in: nextPause / 2...nextPause))
    nextPause = min(nextPause * 2, Self.longestPause)
    try await Task.sleep(for: .seconds(seconds))
  }
}
