import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// Sends an alert again until it is acknowledged.
package struct Repetition: Equatable, Sendable {
  package enum Goal: String, CaseIterable, Sendable, JSONRepresentable {
    /// One acknowledgement ends the repeats for all.
    case anyone
    /// Repeats go to those who have not acknowledged.
    case each
  }

  package var interval: Int
  package var limit: Int
  package var until = Goal.anyone
  /// Joins the audience once `escalateAfter` repeats have gone unanswered.
  package var escalation: Audience?
  package var escalateAfter = 0
  /// The repeat after so many unanswered ones also goes out by email.
  package var emailAfter: Int?

  package init(interval: Int, limit: Int) { (self.interval, self.limit) = (interval, limit) }

  init(_ field: Field, in installation: Installation) throws(Problem) {
    try field.only(["interval", "limit", "until", "escalate_to", "escalate_after", "email_after"])
    interval = try field.required("interval").int(1...86400)
    limit = try field.required("limit").int(1...100)
    until = try field["until"]?.choice() ?? .anyone
    emailAfter = try field["email_after"]?.int(0...limit - 1)
    escalation = try field["escalate_to"].read { audience throws(Problem) in try Audience(audience, in: installation) }
    guard let after = field["escalate_after"] else { return }
    _ = try field.required("escalate_to")
    escalateAfter = try after.int(0...limit - 1)
  }

  init(stored json: JSON) throws {
    self.init(interval: json["interval"]?.int ?? 60, limit: json["limit"]?.int ?? 0)
    (until, emailAfter) = (json["until"]?.string.flatMap(Goal.init) ?? .anyone, json["email_after"]?.int)
    escalation = try json["escalate_to"].map(Audience.init(stored:))
    escalateAfter = json["escalate_after"]?.int ?? 0
    guard (1...86400).contains(interval) else { throw DatabaseError.damaged("A stored repeat has no usable interval") }
  }

  func json(audience: (Audience) -> JSON) -> JSON {
    let all: JSON = [
      "interval": interval, "limit": limit, "until": until, "escalate_to": escalation.map(audience),
      "escalate_after": escalation.map { _ in escalateAfter }, "email_after": emailAfter,
    ]
    return all.compacted
  }
}
