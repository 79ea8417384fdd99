import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension Draft {
  /// Seconds. APNs and FCM keep a push for about 28 days at most.
  package static let lifetimes = 1...2_419_200
  private static let furthestStart = 366.0 * 86400

  package init(_ fields: Field, in installation: Installation, now: Instant) throws(Problem) {
    try fields.only(["priority", "audience", "ttl", "send_at", "public", "author", "repeat"] + Content.fields)
    let priority = try Priority(fields.required("priority"))
    let content = try Content(fields)
    let recipients = try fields.required("audience")
    if recipients.json["tokens"] == nil {
      self.init(priority, content, to: try Audience(recipients, in: installation))
    } else {
      let tokens = try RawToken.list(in: recipients, for: content.apple.pushType, in: installation)
      self.init(priority, content, toTokens: tokens)
    }
    lifetime = try fields["ttl"].read(Self.lifetime)
    publicChoice = try fields["public"]?.bool()
    author = try fields["author"]?.string(limit: 200)
    if let rule = fields["repeat"] { repetition = try Repetition(rule, in: installation) }
    try Audience.checkLocatesNobody([audience, repetition?.escalation])
    try installation.checkOffers(content.ladder)
    if repetition?.emailAfter != nil { try installation.checkOffers([LadderStep(by: .email)]) }
    if let field = fields["send_at"] { sendAt = try start(field, now: now) }
    try checkSuitsPushType()
  }

  private func checkSuitsPushType() throws(Problem) {
    let type = content.apple.pushType
    guard type.hasOwnTokens else { return }
    let subject = "A push of the type \(type.rawValue)"
    guard !tokens.isEmpty else {
      throw .invalid("\(subject) has tokens of its own. Give them as `audience.tokens`.", code: "invalid_field")
    }
    guard repetition == nil, !isPublic else {
      throw .invalid("\(subject) takes neither `repeat` nor `public`.", code: "invalid_field")
    }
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
    let changes = Rewording.fields + ["priority", "ttl", "audience"]
    try self.init(common: fields.only(changes + ["notify", "revision"]))
    let removesPart = Rewording.removableFields.contains { fields.json[$0] != nil }
    guard removesPart || changes.contains(where: { fields[$0] != nil }) else {
      throw .invalid(
        "The update changes nothing. Give any of \(changes.joined(separator: ", ")).", code: "missing_field")
    }
    if let field = fields["audience"] { audience = try Audience(field, in: installation) }
    notifies = try fields["notify"]?.bool() ?? true
    basedOn = try fields["revision"]?.int(Revision.numbers)
  }

  /// Nil for `{}`, which sends no all-clear.
  package init?(allClear fields: Field) throws(Problem) {
    try fields.only(Rewording.fields + ["priority", "ttl"])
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
