import TocsinSupport

extension Problem {
  /// The answer to a routine alert while too much is waiting.
  package static let overloaded = Problem(
    status: 429, code: "overloaded", "Too much is waiting to be sent. Only priorities 4 and 5 are taken now.",
    retryAfter: 5)
}
