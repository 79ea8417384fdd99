/// The rule by which an alert is sent again until it is acknowledged.
package struct Repetition: Equatable, Sendable {
  package enum Goal: String, CaseIterable, Sendable {
    /// One acknowledgement ends the repeats for all.
    case anyone
    /// Repeats go to those who have not acknowledged.
    case each
  }

  package static let intervals = 1...86400
  package static let limits = 1...100

  /// Seconds.
  package var interval: Int
  package var limit: Int
  package var until = Goal.anyone
  /// This audience joins in once `escalateAfter` repeats have gone unanswered.
  package var escalation: Audience?
  package var escalateAfter = 0
  /// The repeat after so many unanswered ones also goes out by email.
  package var emailAfter: Int?

  package init(interval: Int, limit: Int) {
    self.interval = interval
    self.limit = limit
  }
}
