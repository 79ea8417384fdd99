import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What the messages of one event add up to. It depends on when they were sent, and not on when they arrived.
struct Situation {
  /// What one alert should say now, and where.
  struct Strand {
    let label: String
    let leader: Bulletin, band: Bulletin.Band
    let priority: Priority
    let instructions: Set<String>
    let expires: Instant
    let area: Area?, missingZones: [ZoneName]
    let others: Audience?
    let isHeld: Bool
    /// Set if the rules keep all of it out.
    let mutedBecause: String?
  }

  /// A hazard that begins later than this goes out at priority 2 at most, and again when it is near.
  static let horizon = 12.0 * 3600
  private static let usualLifetime = 86400.0, longestLifetime = 28.0 * 86400

  /// In order of arrival.
  let bulletins: [Bulletin]

  /// Whether a later message has taken the place of the one at `index`.
  func isReplaced(_ index: Int) -> Bool {
    let old = bulletins[index]
    if !old.zones.isEmpty, !old.isEnd, old.zones.isSubset(of: endedZones(after: old)) { return true }
    return bulletins.enumerated().contains { place, new in
      guard new.version != old.version, !old.references.contains(new.name) else { return false }
      let (then, now) = (old.sent ?? .epoch, new.sent ?? .epoch)
      let isNamed = new.references.contains(old.name)
      guard isNamed || now > then || (now == then && new.name == old.name && place > index) else { return false }
      // The end of a warning in some of its zones leaves it standing in the others.
      if Self.isZoned(new, like: old), new.isEnd ? !old.isEnd : !isNamed && new.zones.isDisjoint(with: old.zones) {
        return false
      }
      // Two agencies' figures for one earthquake stand side by side.
      return isNamed || new.quake == nil || new.source == old.source
    }
  }

  private static func isZoned(_ one: Bulletin, like other: Bulletin) -> Bool {
    !one.zones.isEmpty && Set(one.zones.map(\.scheme)) == Set(other.zones.map(\.scheme))
  }

  private func endedZones(after old: Bulletin) -> Set<ZoneName> {
    Set(
      bulletins.filter { $0.isEnd && ($0.sent ?? .epoch > old.sent ?? .epoch || $0.references.contains(old.name)) }
        .flatMap(\.zones))
  }

  var standing: [Bulletin] { bulletins.indices.filter { !isReplaced($0) }.map { bulletins[$0] } }

  /// The message that ended the event, if one did. Where a part of it was replaced by another warning, that counts.
  var end: Bulletin? {
    let ends = standing.filter(\.isEnd)
    return ends.first(where: \.isReplacement) ?? ends.max { $0.sent ?? .epoch < $1.sent ?? .epoch }
  }

  static func expiry(of band: Bulletin.Band, in bulletin: Bulletin, at now: Instant) -> Instant {
    let sent = bulletin.sent ?? now
    return min(band.expires ?? max(sent, band.onset ?? sent) + usualLifetime, sent + longestLifetime)
  }

  /// When a hazard that is far off comes near.
  func nextChange(after now: Instant) -> Instant? {
    standing.flatMap(\.bands).compactMap { $0.onset.map { $0 - Self.horizon } }.filter { $0 > now }.min()
  }

  /// One strand for each intensity. `placed` is where an operator put what has no place of its own.
  func strands(at now: Instant, placed: Area?, in books: Books) throws -> [Strand] {
    let warnings = standing.filter { !$0.isEnd }
    let live = warnings.flatMap { bulletin in
      bulletin.bands.filter { Self.expiry(of: $0, in: bulletin, at: now) > now }.map { (bulletin: bulletin, band: $0) }
    }
    func label(_ band: Bulletin.Band) -> String {
      "\(band.event)|\(band.severity)|\(band.onset.map { $0 > now + Self.horizon } ?? false)"
    }
    func priority(_ band: Bulletin.Band) -> Priority {
      min(band.priority, band.onset ?? now > now + Self.horizon ? .normal : .emergency)
    }
    let isBanded = warnings.contains { $0.bands.count > 1 }
    let groups = Dictionary(grouping: live) { isBanded ? label($0.band) + $0.band.instruction : "" }
    let strands = try groups.values.compactMap { all -> Strand? in
      let wanted = all.filter { $0.band.mutedBecause == nil }
      let parts = wanted.isEmpty ? all : wanted
      guard
        let leader = parts.max(by: {
          (priority($0.band), $0.bulletin.sent ?? now) < (priority($1.band), $1.bulletin.sent ?? now)
        })
      else { return nil }
      let places = try parts.map { try books.place($0.band, without: endedZones(after: $0.bulletin)) }
      let areas = places.compactMap(\.area)
      return Strand(
        label: label(leader.band), leader: leader.bulletin, band: leader.band, priority: priority(leader.band),
        instructions: Set(parts.map(\.band.instruction)).subtracting([""]),
        expires: parts.map { Self.expiry(of: $0.band, in: $0.bulletin, at: now) }.max() ?? now,
        area: areas.count > 1 ? Area(uniting: areas) : areas.first ?? placed, missingZones: places.flatMap(\.missing),
        others: parts.lazy.compactMap(\.band.others).first, isHeld: parts.allSatisfy(\.bulletin.isHeld),
        mutedBecause: leader.band.mutedBecause)
    }
    return strands.sorted {
      ($1.priority, $0.label, $0.band.instruction) < ($0.priority, $1.label, $1.band.instruction)
    }
  }
}
