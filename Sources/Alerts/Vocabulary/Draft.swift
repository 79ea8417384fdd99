import TocsinFormats
import TocsinSupport

/// An alert before it is accepted.
package struct Draft: Sendable {
  /// APNs and FCM keep a push for about this long at most.
  static let lifetimes = 1...28 * 86400
  private static let furthestStart = 366.0 * 86400

  package var priority: Priority
  package var content: Content
  package var audience: Audience
  package var lifetime: Double?
  package var sendAt: Instant?
  /// Nil leaves it to the audience.
  package var publicChoice: Bool?
  package var repetition: Repetition?
  /// Who the readers are told it is from, if not the publisher's own name.
  package var author: String?
  /// A second audience, which is told wherever it is.
  package var others: Audience?
  package var isHeld = false, isPersonal = false

  package init(_ priority: Priority, _ content: Content, to audience: Audience) {
    (self.priority, self.content, self.audience) = (priority, content, audience)
  }

  package init(_ fields: Field, in installation: Installation, now: Instant) throws(Problem) {
    try fields.only([
      "priority", "title", "body", "translations", "audience", "ttl", "send_at", "data", "drill", "public", "author",
      "apns", "repeat", "email", "check_in", "nearest",
    ])
    self.init(
      try Priority(fields.required("priority")), try Content(fields),
      to: try Audience(fields.required("audience"), in: installation))
    lifetime = try fields["ttl"]?.double(Self.lifetimes)
    publicChoice = try fields["public"]?.bool()
    author = try fields["author"]?.string(limit: 200)
    repetition = try fields["repeat"].read { field throws(Problem) in try Repetition(field, in: installation) }
    try Audience.checkLocatesNobody([audience, repetition?.escalation])
    guard installation.canMail || (!content.isMailed && repetition?.emailAfter == nil) else {
      throw .invalid("The alert asks for email, and this server has no `smtp` section.", code: "no_provider")
    }
    guard let field = fields["send_at"] else { return }
    let start = try field.instant()
    guard start < now + Self.furthestStart else { throw field.refusal("is more than a year away.") }
    guard start + (lifetime ?? priority.usualLifetime) > now else {
      throw field.refusal("is so long ago that the alert has expired. Check the date and its offset.")
    }
    sendAt = start
  }

  package var isPublic: Bool { publicChoice ?? (audience.isOpen && !content.apple.isBackground) }
}

extension Field {
  fileprivate func double(_ whole: ClosedRange<Int>) throws(Problem) -> Double { Double(try int(whole)) }
}

/// What an update or a cancel asks for. What it leaves out stays as it was.
package struct Amendment: Sendable {
  package var priority: Priority?
  package var lifetime: Double?
  package var audience: Audience?
  /// False sends it only to those who do not have the alert yet.
  package var notifies = true
  /// Holds any of `title`, `body` and `translations`.
  private let wording: Field
  /// For producers: all that the alert is to say, and its second audience.
  package var content: Content?, others: Audience?

  package init(_ content: Content) { (wording, self.content) = (Field([:]), content) }

  package init(update fields: Field, in installation: Installation) throws(Problem) {
    let changes = ["title", "body", "translations", "priority", "ttl", "audience"]
    try self.init(fields.only(changes + ["notify"]))
    guard fields.json["title"] != nil || changes.contains(where: { fields[$0] != nil }) else {
      throw .invalid(
        "The update changes nothing. Give any of \(changes.joined(separator: ", ")).", code: "missing_field")
    }
    audience = try fields["audience"].read { field throws(Problem) in try Audience(field, in: installation) }
    notifies = try fields["notify"]?.bool() ?? true
  }

  /// Nil for `{}`, which sends no all-clear.
  package init?(allClear fields: Field) throws(Problem) {
    try fields.only(["title", "body", "translations", "priority", "ttl"])
    if fields.json.members?.isEmpty == true { return nil }
    _ = try fields.required("body")
    try self.init(fields)
  }

  private init(_ fields: Field) throws(Problem) {
    wording = fields
    priority = try fields["priority"].read(Priority.init)
    lifetime = try fields["ttl"]?.double(Draft.lifetimes)
  }

  func applied(to content: Content) throws(Problem) -> Content {
    var content = self.content ?? content
    try content.reword(by: wording)
    return content
  }
}
