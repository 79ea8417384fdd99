import TocsinSupport

/// An alert with its newest revision.
package struct Alert: Sendable, PubliclyIdentified {
  package typealias ID = RowID<Alert>
  package static let publicIDKind = PublicIDKind(2, noun: "alert")

  package enum State: String, Sendable {
    case held, scheduled, sending, sent, cancelled
  }

  /// Why Tocsin itself has held an alert. The names are stored.
  package enum HoldReason: String, Sendable {
    /// Whoever it goes out for may no longer send it.
    case senderLostRights = "sender_lost_rights"
    /// An official warning that someone had posted has come to need a second person.
    case needsSecondPerson = "needs_second_person"
    /// An official warning may be a test. It goes out by itself if nobody decides in time.
    case mayBeTest = "may_be_test"
    /// It has come back from a backup, and may have been cancelled since that was made.
    case restored
  }

  package var revision: Revision
  package var author: String
  package var createdAt: Instant
  package var startsAt: Instant
  package var isPublic = false
  /// What the publisher chose, if they did not leave it to the audience.
  package var publicChoice: Bool?
  package var isCancelled = false
  /// Whether it waits for a person's approval.
  package var isHeld = false
  /// The id of the principal who last wrote a held alert, and so cannot approve it. Nil if anyone can.
  package var writtenBy: String?
  package var heldBecause: HoldReason?
  /// The id of the principal who last wrote it, and on whose rights it goes out. Nil for Tocsin itself.
  package var sender: String?
  /// Whether someone with a scope chose its audience, so that nothing else may carry it beyond that audience.
  package var isConfined = false
  /// Whether only its recipients may see it.
  package var isPersonal = false
  package var repetition: Repetition?
  package var repeats = 0
  package var acknowledged = 0
  /// When it was last updated or cancelled, if ever.
  package var changedAt = Instant.epoch

  package init(revision: Revision, author: String, createdAt: Instant, startsAt: Instant) {
    self.revision = revision
    self.author = author
    self.createdAt = createdAt
    self.startsAt = startsAt
  }

  package var id: ID { revision.alert }

  /// The author of what it says now.
  package var latestAuthor: String { revision.author ?? author }

  /// Whether it was out when it was held, so that some people may have it.
  package var isInterrupted: Bool { isHeld && heldBecause == .restored && revision.startsAt > startsAt }

  /// Whether it has been held from before its start, so that nobody has it.
  package var isWithheld: Bool { isHeld && !isInterrupted }

  /// Whether it was cancelled with neither an all-clear nor a retraction.
  package var isWithdrawn: Bool { isCancelled && revision.scope != .reached }

  /// Whether it belongs in its recipients' lists.
  package var isListed: Bool {
    let wasCancelledBeforeStart = isCancelled && changedAt < startsAt
    return !revision.content.isForAppAlone && !isHeld && !wasCancelledBeforeStart
  }

  /// Whether it holds what one person has written to another, which no outside system is told.
  package var isPrivateMessage: Bool { isPersonal && revision.content.kind == Content.messageKind }

  /// Whether it has a start of its own, and nobody has been listed for it yet.
  package var isWaitingForStart: Bool {
    guard !isCancelled, !isHeld, startsAt > createdAt else { return false }
    return revision.startsAt == startsAt && revision.plannedThrough == .lowest
  }

  /// Whether anyone may read it.
  package func isShown(at now: Instant) -> Bool { isPublic && startsAt <= now }

  package func isLive(at now: Instant) -> Bool {
    !isCancelled && !isHeld && startsAt <= now && now < revision.expiresAt
  }

  /// Whether it has expired or was cancelled so lately that those who look for it must be told how it ended.
  package func hasJustEnded(at now: Instant) -> Bool {
    Self.isRecent(isCancelled ? changedAt : revision.expiresAt, at: now)
  }

  package static func isRecent(_ end: Instant, at now: Instant) -> Bool {
    let hour = 3600.0
    return end <= now && now < end + hour
  }

  package func state(at now: Instant) -> State {
    if isCancelled { return .cancelled }
    if isHeld { return .held }
    if revision.plannedThrough != nil { return startsAt > now ? .scheduled : .sending }
    return revision.counts.pending > 0 ? .sending : .sent
  }
}
