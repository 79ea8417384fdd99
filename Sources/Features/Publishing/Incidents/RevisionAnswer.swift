import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// One revision of an alert, as the timeline and the report show it. It names no recipient.
struct RevisionAnswer: Encodable, Sendable {
  /// Why the revision was made.
  enum Step: String, Encodable, Sendable {
    case first, update, `repeat`, reminder, end
    case quietUpdate = "quiet_update"

    init(_ revision: Revision) {
      switch revision.scope {
      case .all, .restated: self = revision.number == 1 ? .first : .update
      case .newcomers: self = .quietUpdate
      case .unacknowledged: self = .repeat
      case .silent: self = .reminder
      case .reached: self = .end
      }
    }
  }

  /// How one way has done. The times count from the start of the revision, and are null if that share was never reached.
  struct Pace: Encodable, Sendable {
    let counts: Counts
    @Nullable var secondsToHalf: Double?
    @Nullable var secondsToMost: Double?

    init(_ counts: Counts, halfAt: Instant?, mostAt: Instant?, since start: Instant) {
      self.counts = counts
      secondsToHalf = halfAt.map { max(0, $0.seconds(since: start)) }
      secondsToMost = mostAt.map { max(0, $0.seconds(since: start)) }
    }
  }

  let revision: Int
  let kind: String
  let step: Step
  @Nullable var title: String?
  let subtitle: String?
  let body: String
  let url: String?
  let image: String?
  let translations: JSON
  let priority: Priority
  let author: String
  let time: Instant
  let expiresAt: Instant
  let wentOut: Bool
  let audience: JSON
  @Nullable var approved: AlertHistory.Deed?
  @Nullable var stopped: AlertHistory.Deed?
  let counts: Counts
  /// By `push`, and by each other way that has had a message.
  let channels: [String: Pace]

  static func all(_ entries: [AlertHistory.Entry], of alert: Alert, in transaction: AppTransaction) throws
    -> [RevisionAnswer]
  {
    let messages = try transaction.alertMessages.progress(of: alert.id)
    return entries.map { entry in
      RevisionAnswer(entry, of: alert, messages: messages[entry.revision.id] ?? [:], ids: transaction.ids)
    }
  }

  private init(
    _ entry: AlertHistory.Entry, of alert: Alert, messages: [ContactWay: AlertMessageStore.Progress], ids: PublicIDs
  ) {
    let stored = entry.revision
    let start = stored.startsAt
    var channels = ["push": Pace(stored.counts, halfAt: entry.halfAt, mostAt: entry.mostAt, since: start)]
    for (way, progress) in messages {
      channels[way.rawValue] = Pace(progress.counts, halfAt: progress.halfAt, mostAt: progress.mostAt, since: start)
    }
    self.channels = channels
    revision = stored.number
    kind = stored.content.kind
    step = Step(stored)
    subtitle = stored.content.main.subtitle
    body = stored.content.main.body
    url = stored.content.url
    image = stored.content.image
    translations = stored.content.translations.json
    priority = stored.priority
    author = stored.author ?? alert.author
    time = start
    expiresAt = stored.expiresAt
    wentOut = entry.hasGoneOut
    audience = stored.audience.audited(ids: ids)
    counts = stored.counts
    title = stored.content.main.title
    approved = entry.approval
    stopped = entry.stop
  }
}
