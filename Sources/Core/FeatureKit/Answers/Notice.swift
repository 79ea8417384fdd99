import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// An alert as one of its readers has it. It says nothing of who else was told.
package struct Notice: Encodable, Sendable {
  package let id: Alert.ID
  let revision: Int
  let priority: Priority
  let kind: String
  @Nullable package var title: String?
  package var body: String
  let author: String
  let data: JSON
  let drill: Bool
  let checkIn: Bool
  /// The kind of place that it sends its readers to.
  let nearest: String?
  let live: Bool
  let cancelled: Bool
  let sentAt: Instant
  let updatedAt: Instant
  let expiresAt: Instant

  package init(_ alert: Alert, in language: String?, at now: Instant) {
    let content = alert.revision.content
    let text = content.text(for: language)
    id = alert.id
    revision = alert.revision.number
    priority = alert.revision.priority
    kind = content.kind
    title = text.title
    body = text.body
    author = alert.latestAuthor
    data = content.data
    drill = content.isDrill
    checkIn = content.asksCheckIn
    nearest = content.nearest
    live = alert.isLive(at: now)
    cancelled = alert.isCancelled
    sentAt = alert.startsAt
    updatedAt = alert.revision.startsAt
    expiresAt = alert.revision.expiresAt
  }
}
