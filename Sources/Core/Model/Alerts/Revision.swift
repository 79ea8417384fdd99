import TocsinSupport

/// One wording of an alert, with its own recipients and outcomes.
package struct Revision: Sendable {
  package static let numbers = 1...10_000

  package typealias ID = RowID<Revision>

  /// Whom a revision targets. The names are stored.
  package enum Scope: String, Sendable {
    /// The audience, and all whom an earlier revision may have reached.
    case all
    /// The audience, without those who have an earlier revision.
    case newcomers
    /// Only those whom an earlier revision may have reached.
    case reached
    /// As `all`, without those who acknowledged.
    case unacknowledged
    /// As `all`, without those who have answered the alert's question.
    case silent
    /// As `all`, with nothing new to say.
    case restated

    /// Whether the recipients depend on the answers to pushes that may still be in flight.
    package var needsFinalOutcomes: Bool { self == .newcomers || self == .reached }
    /// Whether the revision only says again what the one before has said.
    package var isRepeat: Bool { self == .unacknowledged || self == .silent }
  }

  package var id = ID.lowest
  package var alert = Alert.ID.lowest
  /// It counts from 1 within its alert.
  package var number = 1
  package var priority: Priority
  package var scope = Scope.all
  package var startsAt = Instant.epoch
  package var expiresAt: Instant
  /// The last device that the planner has looked at. Nil once the audience is listed.
  package var plannedThrough: Device.ID? = .lowest
  package var counts = Counts()
  /// The ids of the revision's pushes are made from it.
  package var nonce: Bytes
  package var content: Content
  package var audience = Audience.everyone
  /// A second audience, which is told as well.
  package var escalation: Audience?
  /// Whose words these are. Nil if they are those of the alert's own author.
  package var author: String?
  /// The person who wrote it, unless a program did.
  package var writer: Person.ID?

  package init(_ priority: Priority, _ content: Content, expiresAt: Instant, nonce: Bytes = .random(16)) {
    self.priority = priority
    self.content = content
    self.expiresAt = expiresAt
    self.nonce = nonce
  }

  /// Its audience, and the one that it has been escalated to.
  package var audiences: [Audience] { [audience, escalation].compactMap { $0 } }

  /// Whether someone in their quiet hours gets it only when those end.
  package var waitsOutQuietHours: Bool {
    !priority.isUrgent && scope != .reached && !content.breaksQuietHours && !content.isForAppAlone
  }
}

extension Revision {
  /// Nil for an all-clear, which is for every place that the alert has had and not only for the last.
  package var placeName: String? { scope == .reached ? nil : audience.areaName }
}
