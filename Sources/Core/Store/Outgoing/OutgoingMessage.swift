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
  package static let email = ContactWay.email.outlet

  package var sqlValue: SQLValue { name.sqlValue }
}

extension ContactWay {
  package var outlet: Outlet { Outlet(name: rawValue) }
}

/// A message on an outlet. It is queued in the transaction that causes it, and tried until it expires.
package struct OutgoingMessage: Sendable, PubliclyIdentified {
  package typealias ID = RowID<OutgoingMessage>
  /// Only a provider learns this id, in the address to which it reports.
  package static let publicIDKind = PublicIDKind(21, noun: "message")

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
  /// Whether it is one of many that carry the same alert.
  var isBulk = false
  var rung = Rung(0)
  /// What makes it needless, if that happens while it waits.
  var excuse: LadderStep.Excuse?

  // The rest is not stored. It is filled in for each try.
  /// For a message of the ladder, which is stored without words. Its transport writes them from this.
  package var copy: AlertCopy?
  /// Names this try at the end of the address to which its provider is to report. `MessageAttempt` reads it back.
  package var reportPath: String?
  /// What it takes of its outlet's `Tariff`.
  package var cost = 1
  package var allowance = Tariff.Allowance.whole

  package init(to outlet: Outlet, body: String, priority: Priority?, expiresAt: Instant) {
    self.outlet = outlet
    self.body = body
    self.priority = priority
    self.expiresAt = expiresAt
  }

  /// A higher lane goes first. Each priority has one for bulk and one above it for the rest, and the urgent rest goes
  /// before all bulk. So a family's alarm does not wait an hour behind a town's texts.
  static func lane(for priority: Priority?, isBulk: Bool) -> Int {
    guard let priority else { return -1 }
    guard !isBulk else { return 2 * priority.rawValue }
    guard priority.isUrgent else { return 2 * priority.rawValue + 1 }
    let highestBulk = 2 * Priority.emergency.rawValue
    return highestBulk + (priority == .emergency ? 2 : 1)
  }
}

/// Names one try of one message, for the reports that its provider sends later.
package struct MessageAttempt: Sendable {
  /// The end of the path of a route that takes reports.
  package static let pathPattern = "{message}/{attempt}"

  package let message: OutgoingMessage.ID
  let generation: Int64

  func path(ids: PublicIDs) -> String { "\(ids.text(message))/\(generation)" }
}

extension MessageAttempt {
  /// - Parameter parameters: Those of a path that ends in `pathPattern`.
  package init(_ parameters: [String: String], ids: PublicIDs) throws(Problem) {
    guard let message = ids.parse(parameters["message"] ?? "", as: OutgoingMessage.self),
      let generation = Int64(parameters["attempt"] ?? "")
    else { throw .notFound("message") }
    self.init(message: message, generation: generation)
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
  /// The server will never take this message, so it is not tried again.
  case rejected(String)
}
