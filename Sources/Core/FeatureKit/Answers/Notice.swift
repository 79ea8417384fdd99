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
  let subtitle: String?
  package var body: String
  let url: String?
  let image: String?
  let actions: JSON?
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
    let text = content.subtitledText(for: language)
    id = alert.id
    revision = alert.revision.number
    priority = alert.revision.priority
    kind = content.kind
    title = text.title
    subtitle = text.subtitle
    body = text.body
    url = content.url
    image = content.image
    actions = content.actions.isEmpty ? nil : content.actions.json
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
