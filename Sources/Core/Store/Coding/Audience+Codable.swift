import TocsinFormats
import TocsinModel

extension Audience: Codable {
  package func encode(to encoder: any Encoder) throws {
    let json = encoder.publicIDs.map(answer) ?? stored
    try json.encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    try self.init(stored: JSON(from: decoder))
  }
}

extension Repetition: Codable {
  private struct Members: Codable {
    let interval: Int
    let limit: Int
    let until: Goal
    let escalateTo: Audience?
    let escalateAfter: Int?
    let emailAfter: Int?
  }

  package func encode(to encoder: any Encoder) throws {
    let members = Members(
      interval: interval, limit: limit, until: until, escalateTo: escalation,
      escalateAfter: escalation == nil ? nil : escalateAfter, emailAfter: emailAfter)
    try members.encode(to: encoder)
  }

  package init(from decoder: any Decoder) throws {
    let members = try Members(from: decoder)
    guard Self.intervals.contains(members.interval) else { throw decoder.damage("Its interval is out of range.") }
    self.init(interval: members.interval, limit: members.limit)
    until = members.until
    escalation = members.escalateTo
    escalateAfter = members.escalateAfter ?? 0
    emailAfter = members.emailAfter
  }
}
