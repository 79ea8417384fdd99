import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What one alert of an event should say now, and where.
final class DesiredAlert {
  struct Audiences: Sendable {
    let main: Audience
    /// Those who are told wherever they are.
    let others: Audience?
  }

  /// Stands among the `instructions` of a hazard of the highest grade. No instruction has such a character.
  static let highestGradeMark = "!"

  /// Pairs it with the alert that went out for it before. It is stored.
  let label: String
  /// The message whose words it takes.
  let leader: Bulletin
  let hazard: HazardInfo
  let priority: Priority
  let instructions: Set<String>
  let expires: Instant
  let area: Area?
  let missingZones: [ZoneName]
  let others: Audience?
  let isHeld: Bool
  let mayBeTest: Bool
  /// Whether all of it, its area too, comes from feeds, so that no person has had a say in it.
  let isFromFeeds: Bool

  /// - Parameters:
  ///   - leader: The one of `parts` whose words and priority it takes.
  ///   - area: Where all the parts are, by their own word.
  ///   - chosenArea: Where a person has put them, which counts if they name no place.
  fileprivate init(
    _ parts: [LiveHazard], ledBy leader: LiveHazard, area: Area?, chosenArea: Area?, missingZones: [ZoneName]
  ) {
    label = leader.label
    self.leader = leader.bulletin
    hazard = leader.hazard
    priority = leader.priority
    let marks = parts.contains { $0.hazard.grade == .highest } ? [Self.highestGradeMark] : []
    instructions = Set(parts.compactMap(\.hazard.instruction.nonEmpty) + marks)
    expires = parts.map(\.expiry).max() ?? leader.expiry
    self.area = area ?? chosenArea
    isFromFeeds = area != nil && parts.allSatisfy { $0.bulletin.poster == nil }
    self.missingZones = missingZones
    others = parts.compactMap(\.hazard.others).first
    isHeld = parts.allSatisfy(\.bulletin.isHeld)
    mayBeTest = parts.allSatisfy(\.bulletin.mayBeTest)
  }

  /// Set if the rules keep all of it out.
  var mutedBecause: String? { hazard.mutedBecause }

  /// Nil if it would reach nobody.
  var audiences: Audiences? {
    if let area { return Audiences(main: Audience(area: area), others: others) }
    return others.map { Audiences(main: $0, others: nil) }
  }
}

/// A hazard that has not expired, with the message that tells of it.
private final class LiveHazard {
  let bulletin: Bulletin
  let hazard: HazardInfo
  let now: Instant

  init(bulletin: Bulletin, hazard: HazardInfo, now: Instant) {
    self.bulletin = bulletin
    self.hazard = hazard
    self.now = now
  }

  var isFarOff: Bool { (hazard.onset ?? now) > now + EventState.horizon }
  var label: String { "\(hazard.event)|\(hazard.severity)|\(isFarOff)" }
  var priority: Priority { isFarOff ? min(hazard.priority, .normal) : hazard.priority }
  var expiry: Instant { bulletin.expiry(of: hazard, at: now) }

  /// The higher priority leads, and among equals the later message.
  func yields(to other: LiveHazard) -> Bool {
    guard priority == other.priority else { return priority < other.priority }
    return (bulletin.sent ?? now) < (other.bulletin.sent ?? now)
  }
}

extension EventState {
  /// One alert for each intensity, the most urgent first.
  /// - Parameter chosenArea: Where a person has put what has no place of its own.
  func desiredAlerts(at now: Instant, chosenArea: Area?, zones: ZoneStore) throws -> [DesiredAlert] {
    let warnings = standing.filter { !$0.isEnd }
    let hasIntensities = warnings.contains { $0.hazards.count > 1 }
    var groups: [String: [LiveHazard]] = [:]
    for bulletin in warnings {
      for hazard in bulletin.hazards {
        let live = LiveHazard(bulletin: bulletin, hazard: hazard, now: now)
        guard live.expiry > now else { continue }
        groups[hasIntensities ? live.label + hazard.instruction : "", default: []].append(live)
      }
    }
    let desired = try groups.values.compactMap { try desiredAlert(for: $0, chosenArea: chosenArea, zones: zones) }
    return desired.sorted { one, other in
      if one.priority != other.priority { return one.priority > other.priority }
      if one.label != other.label { return one.label < other.label }
      return one.hazard.instruction < other.hazard.instruction
    }
  }

  private func desiredAlert(for group: [LiveHazard], chosenArea: Area?, zones: ZoneStore) throws -> DesiredAlert? {
    let wanted = group.filter { $0.hazard.mutedBecause == nil }
    let parts = wanted.isEmpty ? group : wanted
    guard let leader = parts.max(by: { $0.yields(to: $1) }) else { return nil }
    let placements = try parts.map { part in
      try part.hazard.placement(in: zones, without: endedZones(after: part.bulletin))
    }
    let areas = placements.compactMap(\.area)
    let ownArea = areas.count > 1 ? Area(uniting: areas) : areas.first
    return DesiredAlert(
      parts, ledBy: leader, area: ownArea, chosenArea: chosenArea, missingZones: placements.flatMap(\.missingZones))
  }
}
