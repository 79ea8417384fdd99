/// A way to a person that is not push. The names are stored.
package enum ContactWay: String, CaseIterable, Sendable {
  case email, sms, voice
}

/// One step of the ladder that follows an alert's push.
package struct LadderStep: Equatable, Sendable {
  /// What spares a person a step. The names are stored.
  package enum Excuse: String, CaseIterable, Sendable {
    /// A device or a carrier has reported the alert's arrival, or the person has answered it.
    case received
    /// The person has acknowledged the alert, or has checked in.
    case acknowledged
  }

  /// Steps of one ladder.
  package static let limit = 10
  package static let delays = 0...86400

  package let way: ContactWay
  /// Seconds from the start of a revision.
  package let after: Int
  package let unless: Excuse?

  package init(by way: ContactWay, after: Int = 0, unless: Excuse? = nil) {
    self.way = way
    self.after = after
    self.unless = unless
  }
}
