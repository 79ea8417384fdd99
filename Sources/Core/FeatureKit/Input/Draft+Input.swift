import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension Draft {
  /// Seconds. APNs and FCM keep a push for about 28 days at most.
  package static let lifetimes = 1...2_419_200
  private static let furthestStart = 366.0 * 86400

  package init(_ fields: Field, in installation: Installation, now: Instant) throws(Problem) {
    try fields.only([
      "priority", "title", "body", "translations", "audience", "ttl", "send_at", "data", "drill", "public", "author",
      "apns", "repeat", "email", "check_in", "nearest", "reach",
    ])
    let priority = try Priority(fields.required("priority"))
    let content = try Content(fields)
    self.init(priority, content, to: try Audience(fields.required("audience"), in: installation))
    lifetime = try fields["ttl"].read(Self.lifetime)
    publicChoice = try fields["public"]?.bool()
    author = try fields["author"]?.string(limit: 200)
    if let rule = fields["repeat"] { repetition = try Repetition(rule, in: installation) }
    try Audience.checkLocatesNobody([audience, repetition?.escalation])
    try installation.checkOffers(content.ladder)
    if repetition?.emailAfter != nil { try installation.checkOffers([LadderStep(by: .email)]) }
    if let field = fields["send_at"] { sendAt = try start(field, now: now) }
  }

  package static func lifetime(_ field: Field) throws(Problem) -> Double {
    Double(try field.int(lifetimes))
  }

  private func start(_ field: Field, now: Instant) throws(Problem) -> Instant {
    let start = try field.instant()
    guard start < now + Self.furthestStart else { throw field.refusal("is more than a year away.") }
    guard start + (lifetime ?? priority.usualLifetime) > now else {
      throw field.refusal("is so long ago that the alert has expired. Check the date and its offset.")
    }
    return start
  }
}

extension Repetition {
  fileprivate init(_ field: Field, in installation: Installation) throws(Problem) {
    try field.only(["interval", "limit", "until", "escalate_to", "escalate_after", "email_after"])
    let interval = try field.required("interval").int(Self.intervals)
    self.init(interval: interval, limit: try field.required("limit").int(Self.limits))
    let steps = 0...(limit - 1)
    until = try field["until"]?.choice() ?? .anyone
    emailAfter = try field["email_after"]?.int(steps)
    if let audience = field["escalate_to"] { escalation = try Audience(audience, in: installation) }
    guard let after = field["escalate_after"] else { return }
    _ = try field.required("escalate_to")
    escalateAfter = try after.int(steps)
  }
}

extension Amendment {
  package init(update fields: Field, in installation: Installation) throws(Problem) {
    let changes = ["title", "body", "translations", "priority", "ttl", "audience"]
    try self.init(common: fields.only(changes + ["notify", "revision"]))
    guard fields.json["title"] != nil || changes.contains(where: { fields[$0] != nil }) else {
      throw .invalid(
        "The update changes nothing. Give any of \(changes.joined(separator: ", ")).", code: "missing_field")
    }
    if let field = fields["audience"] { audience = try Audience(field, in: installation) }
    notifies = try fields["notify"]?.bool() ?? true
    basedOn = try fields["revision"]?.int(Revision.numbers)
  }

  /// Nil for `{}`, which sends no all-clear.
  package init?(allClear fields: Field) throws(Problem) {
    try fields.only(["title", "body", "translations", "priority", "ttl"])
    if fields.json.members?.isEmpty == true { return nil }
    _ = try fields.required("body")
    try self.init(common: fields)
  }

  private init(common fields: Field) throws(Problem) {
    self.init(try Rewording(fields))
    priority = try fields["priority"].read(Priority.init)
    lifetime = try fields["ttl"].read(Draft.lifetime)
  }
}
