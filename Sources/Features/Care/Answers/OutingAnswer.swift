import TocsinModel
import TocsinStore
import TocsinSupport

struct OutingAnswer: Encodable, Sendable {
  let reason: Outing.Reason
  /// The name of the caretaker who answers for the patient.
  @Nullable var with: String?
  let since: Instant
  let until: Instant
  @Nullable var note: String?

  /// Nil for an outing that is over.
  init?(_ outing: Outing?, in transaction: AppTransaction) throws {
    guard let outing, outing.covers(transaction.now) else { return nil }
    reason = outing.reason
    since = outing.since
    until = outing.until
    with = try transaction.people.all([outing.caretaker]).first?.name
    note = outing.note
  }
}
