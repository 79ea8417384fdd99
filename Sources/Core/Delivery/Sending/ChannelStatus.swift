import TocsinModel
import TocsinProviderKit
import TocsinSupport

/// Pushes of one channel since the node started.
package struct PushTotals: Sendable {
  package var inFlight = 0
  package var accepted = 0
  package var failed = 0
  package var retried = 0
}

package struct ChannelStatus: Sendable {
  package let channel: Channel
  package let connections: Int
  /// Why nothing can be sent.
  package let trouble: String?
  /// Why all that is sent seems to fail.
  package let failure: String?
  package let lastError: DatedText?
  /// A recent sign of a wrong configuration.
  package let warning: String?
  package let totals: PushTotals
}

/// The signs of a fault that a channel's verdicts give, although its transport is not parked.
struct ChannelSymptoms {
  /// Seconds for which a sign is reported.
  private static let memory = 3600.0
  private static let failuresOfBrokenChannel = 3

  /// Pushes that failed for good, through no fault of their token, since the last one that was accepted.
  var failuresInARow = 0
  var lastFailure: DatedText?
  var misconfiguration: DatedText?

  func failure(at now: Instant) -> String? {
    guard failuresInARow >= Self.failuresOfBrokenChannel, let lastFailure, now < lastFailure.at + Self.memory else {
      return nil
    }
    return "The last \(failuresInARow.grouped) pushes failed, the newest with \(lastFailure.text)."
  }

  func warning(at now: Instant) -> String? {
    guard let misconfiguration, now < misconfiguration.at + Self.memory else { return nil }
    return misconfiguration.text
  }
}
