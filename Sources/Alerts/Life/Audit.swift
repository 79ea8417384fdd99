import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// Who does something.
package struct Actor: Sendable, Equatable {
  /// Lasting and unique, such as `key:…`.
  package let id: String
  package let name: String
  package let maxPriority: Priority

  package init(id: String, name: String, maxPriority: Priority = .emergency) {
    (self.id, self.name, self.maxPriority) = (id, name, maxPriority)
  }

  /// Tocsin itself.
  package static let system = Actor(id: "tocsin", name: "Tocsin")

  package func checkMayUse(_ priority: Priority) throws(Problem) {
    guard priority > maxPriority else { return }
    throw .forbidden(
      "The alert's `priority` is \(priority.rawValue), and yours may be \(maxPriority.rawValue) at most. Ask an admin.",
      code: "priority_too_high")
  }
}

extension Books {
  package func audit(_ action: String, subject: String? = nil, detail: JSON = [:], by actor: Actor) throws {
    try db.run(
      """
      INSERT INTO audit (at, actor, actor_name, action, subject, detail)
      VALUES (\(now), \(actor.id), \(actor.name), \(action), \(subject), \(detail.description))
      """)
  }

  /// Newest first.
  package func auditLog(before: Int64, subject: String?, limit: Int) throws -> [(id: Int64, view: JSON)] {
    let filter: SQL = subject.map { "AND subject = \($0)" } ?? ""
    return try db.all(
      """
      SELECT id, at, actor, actor_name, action, subject, detail FROM audit WHERE id < \(before) \(filter)
      ORDER BY id DESC LIMIT \(limit)
      """
    ) { row in
      let view: JSON = [
        "time": row.instant(1), "actor": row.text(2), "actor_name": row.text(3), "action": row.text(4),
        "subject": row.optional(5, row.text), "detail": try row.json(6),
      ]
      return (row.int64(0), view)
    }
  }
}
