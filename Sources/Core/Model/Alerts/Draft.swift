import TocsinSupport

/// An alert before it is accepted.
package struct Draft: Sendable {
  package var priority: Priority
  package var content: Content
  package var audience: Audience
  /// Recipients that have no device yet, or whose device the publisher does not know. The gate puts their devices into
  /// `audience`, which names nobody until then.
  package var tokens: [RawToken] = []
  /// Seconds. Nil leaves it to the priority.
  package var lifetime: Double?
  package var sendAt: Instant?
  /// Nil leaves it to the audience whether the alert is public.
  package var publicChoice: Bool?
  package var repetition: Repetition?
  /// Who the readers are told it is from, if not the publisher's own name.
  package var author: String?
  /// A second audience, which is told wherever it is.
  package var others: Audience?
  /// Whether it waits for a person's approval.
  package var isHeld = false
  /// Set if Tocsin holds it by itself.
  package var heldBecause: Alert.HoldReason?
  /// Whether only its recipients may see it.
  package var isPersonal = false

  package init(_ priority: Priority, _ content: Content, to audience: Audience) {
    self.priority = priority
    self.content = content
    self.audience = audience
  }

  package init(_ priority: Priority, _ content: Content, toTokens tokens: [RawToken]) {
    self.init(priority, content, to: Audience(devices: []))
    self.tokens = tokens
  }

  package var isPublic: Bool { publicChoice ?? content.isPublicByDefault(for: audience) }
}

/// What an update or an all-clear asks for. What it leaves out stays as it was.
package struct Amendment: Sendable {
  /// All that the alert is to say, in place of what it said.
  package var content: Content?
  package var rewording = Rewording()
  package var priority: Priority?
  /// Seconds from now.
  package var lifetime: Double?
  package var audience: Audience?
  /// A second audience, which is told wherever it is.
  package var others: Audience?
  /// False sends it only to those who do not have the alert yet.
  package var notifies = true
  /// The number of the revision that its writer has read. It is refused if the alert has been changed since.
  package var basedOn: Int?
  /// Whether it only says the same again. It is pushed to all, and the ladder goes on as it was.
  package var restates = false
  /// Who the readers are told it is from, if not whoever makes the change.
  package var author: String?

  package init(_ content: Content) {
    self.content = content
  }

  package init(_ rewording: Rewording) {
    self.rewording = rewording
  }

  /// A verbatim push is dropped, since it would repeat the old words and the old sound.
  package func applied(to old: Content) -> Content {
    var changed = rewording.applied(to: content ?? old)
    changed.verbatim = nil
    return changed
  }
}
