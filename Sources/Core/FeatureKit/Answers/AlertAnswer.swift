import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// An alert as publishers see it: its facts, and beside them all that it says.
package struct AlertAnswer: Encodable, Sendable {
  private struct Facts: Encodable {
    let id: Alert.ID
    let revision: Int
    let priority: Priority
    let author: String
    let state: Alert.State
    let live: Bool
    let `public`: Bool
    let createdAt: Instant
    let sendAt: Instant
    let expiresAt: Instant
    let counts: Merged
    let audience: Audience
    @Nullable var `repeat`: Repetition?
    let repeats: Int
  }

  private let alert: Alert
  private let now: Instant

  package init(_ alert: Alert, at now: Instant) {
    self.alert = alert
    self.now = now
  }

  package func encode(to encoder: any Encoder) throws {
    let revision = alert.revision
    let facts = Facts(
      id: alert.id, revision: revision.number, priority: revision.priority, author: alert.author,
      state: alert.state(at: now), live: alert.isLive(at: now), public: alert.isPublic, createdAt: alert.createdAt,
      sendAt: alert.startsAt, expiresAt: revision.expiresAt,
      counts: Merged(revision.counts, ["acknowledged": alert.acknowledged]), audience: revision.audience,
      repeat: alert.repetition, repeats: alert.repeats)
    try Merged(facts, revision.content.json).encode(to: encoder)
  }
}
