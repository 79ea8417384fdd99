import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Whom an alert would reach now, and what its ladder would cost if nobody were excused from a step.
package struct Forecast: Encodable, Sendable {
  struct People: Encodable {
    let targeted: Int
    let unreachable: Int
  }

  struct Way: Encodable {
    var recipients = 0
    /// These three are only for a way that is paced. A call counts as one segment.
    var segments: Int?
    var seconds: Int?
    /// The messages that the day's limit would stop.
    var overLimit: Int?
  }

  private struct Readers: Hashable {
    let language: String?
    let hasRosterNumber: Bool
  }

  private static let peopleAtOnce = 10_000

  let people: People
  let channels: [String: Way]

  /// - Parameter revision: Its audience has its zones resolved.
  package init(of revision: Revision, isRepeated: Bool, in transaction: AppTransaction) throws {
    let audiences = revision.audiences
    let pushed = try Self.owners(in: audiences, in: transaction)
    let listed = try Self.withoutDependants(pushed.union(Self.members(of: audiences, in: transaction)), in: transaction)
    var unreachable = Set(listed).subtracting(pushed)
    var channels: [String: Way] = [:]
    for (way, asked) in Dictionary(grouping: revision.content.ladder, by: \.way) {
      let steps = asked.filter(revision.hasTime)
      var readers: [Readers: Int] = [:]
      for part in listed.chunks(of: Self.peopleAtOnce) where !steps.isEmpty {
        let hasAddress = transaction.addressBook.hasAddress(for: way)
        try transaction.sql.each(
          "SELECT id, language, roster_number FROM people p WHERE id \(in: part) AND \(hasAddress)"
        ) { row in
          let rosterNumber: String? = try row["roster_number"]
          readers[Readers(language: try row["language"], hasRosterNumber: rosterNumber != nil), default: 0] += 1
          unreachable.remove(try row["id"])
        }
      }
      channels[way.rawValue] = try Self.cost(
        of: revision, isRepeated: isRepeated, by: way, times: steps.count, to: readers, in: transaction)
    }
    people = People(targeted: listed.count, unreachable: unreachable.count)
    self.channels = channels
  }

  private static func owners(in audiences: [Audience], in transaction: AppTransaction) throws -> Set<Person.ID> {
    guard try transaction.sql.exists("SELECT 1 FROM devices WHERE person_id IS NOT NULL") else { return [] }
    var owners = Set<Person.ID>()
    for audience in audiences {
      var after = Device.ID.lowest
      while after < .highest {
        let page = try transaction.audiences.page(of: audience, after: after)
        owners.formUnion(try transaction.ownership.owners(of: page.devices).values)
        after = page.through
      }
    }
    return owners
  }

  private static func members(of audiences: [Audience], in transaction: AppTransaction) throws -> [Person.ID] {
    var members: [Person.ID] = []
    var next: Person.ID? = .lowest
    while let after = next {
      let page = try transaction.peopleFinder.page(of: audiences, after: after, limit: peopleAtOnce)
      members += page.items
      next = page.next
    }
    return members
  }

  private static func withoutDependants(_ people: Set<Person.ID>, in transaction: AppTransaction) throws -> [Person.ID]
  {
    try Array(people).chunks(of: peopleAtOnce).flatMap { part in
      try transaction.sql.values("SELECT id FROM people WHERE id \(in: part) AND is_dependant = 0", as: Person.ID.self)
    }
  }

  private static func cost(
    of revision: Revision, isRepeated: Bool, by way: ContactWay, times: Int, to readers: [Readers: Int],
    in transaction: AppTransaction
  ) throws -> Way {
    var forecast = Way(recipients: readers.values.reduce(0, +))
    guard let meter = try OutletMeter(of: way.outlet, in: transaction) else { return forecast }
    var segments = 0
    var overLimit = 0
    var room = meter.room(for: .whole)
    for (kind, count) in readers {
      let copy = AlertCopy(
        revision, isRepeated: isRepeated, language: kind.language, message: .lowest, in: transaction.installation)
      let cost = try transaction.notify(CostWanted(way: way, copy: copy)).compactMap { $0 }.first ?? 1
      let messages = count * times
      segments += cost * messages
      if revision.priority.isUrgent, kind.hasRosterNumber { continue }
      let fitting = min(messages, room / cost)
      room -= fitting * cost
      overLimit += messages - fitting
    }
    forecast.segments = segments
    forecast.seconds = Int((Double(segments) / meter.tariff.perSecond).rounded(.up))
    forecast.overLimit = overLimit
    return forecast
  }
}

extension Revision {
  /// Whether a step can be taken before the expiry. The first always can, for those who have no device.
  fileprivate func hasTime(for step: LadderStep) -> Bool {
    startsAt + Double(step.after) < expiresAt || content.isFirst(step)
  }
}
