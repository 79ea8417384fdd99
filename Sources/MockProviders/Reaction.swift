import TocsinSupport

/// What a mock does with one push.
package enum Reaction: Sendable, Equatable {
  case accept
  /// The mock refuses the push with one of a provider's reasons. A 410 carries `since`, or else the present time.
  case refuse(String, since: Instant? = nil)
  /// The mock never answers.
  case ignore
  /// The mock resets the stream.
  case reset
}
