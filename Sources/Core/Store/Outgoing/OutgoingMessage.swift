import TocsinDatabase
import TocsinModel
import TocsinSupport

/// A way out that is not push, such as email or one webhook. Each has its own part of the queue.
package struct Outlet: Hashable, Sendable, SQLBindable {
  /// It is stored, so it never changes.
  package let name: String

  package init(name: String) {
    self.name = name
  }

  /// The way to a person's email address.
  package static let email = Outlet(name: "email")

  package var sqlValue: SQLValue { name.sqlValue }
}

/// A message on an outlet. It is queued in the transaction that causes it, and tried until it expires.
package struct OutgoingMessage: Sendable {
  package var outlet: Outlet
  /// The same on every try, so that a receiver can tell a repeat.
  package var messageID = Bytes.random(16).hex
  package var address: String?
  package var subject: String?
  package var body: String
  /// What the outlet is to add when the message leaves, such as a secret link that must not be stored.
  package var purpose: String?
  package var person: Person.ID?
  /// With an alert, the message counts among that alert's outcomes, and can be withdrawn when the alert changes.
  package var alert: Alert.ID?
  package var revision: Revision.ID?
  /// The messages of one outlet and sequence leave one at a time, in the order in which they were queued.
  package var sequence: String?
  /// Nil goes after every priority.
  package var priority: Priority?
  package var expiresAt: Instant

  package init(to outlet: Outlet, body: String, priority: Priority?, expiresAt: Instant) {
    self.outlet = outlet
    self.body = body
    self.priority = priority
    self.expiresAt = expiresAt
  }
}

/// A message that one node has taken from the queue for one try.
package struct LeasedMessage: Sendable {
  let id: RowID<OutgoingMessage>
  /// Every write names it, so a node that has lost its lease changes nothing.
  let generation: Int64
  let failedTries: Int
  package var message: OutgoingMessage
}

/// What one try to hand a message over came to.
package enum Handover: Sendable {
  case accepted
  /// The server is down, or takes nothing now.
  case unavailable(String)
  /// The server works, and did not take this one message.
  case refused(String)
}
