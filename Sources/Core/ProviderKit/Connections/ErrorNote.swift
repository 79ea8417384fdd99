import TocsinFormats
import TocsinSupport

/// The last error of a transport, which is logged once however long it lasts.
package struct ErrorNote {
  /// An error that comes back after more seconds than this is logged again.
  private static let quietTime = 60.0

  package private(set) var last: DatedText?
  private let channel: String
  private let clock: any TimeSource
  private let log: Log

  package init(channel: String, clock: any TimeSource, log: Log) {
    self.channel = channel
    self.clock = clock
    self.log = log
  }

  package mutating func add(_ error: String) {
    let now = clock.now
    if isNews(error, at: now) {
      log.warning("A channel has trouble", ["channel": channel, "reason": error])
    }
    last = DatedText(error, at: now)
  }

  private func isNews(_ error: String, at now: Instant) -> Bool {
    guard let last else { return true }
    return last.text != error || now.seconds(since: last.at) > Self.quietTime
  }
}
