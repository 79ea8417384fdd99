import TocsinModel
import TocsinSupport

/// What the messages of one event add up to. It depends on when they were sent, and not on when they arrived.
struct EventState {
  /// Seconds. A hazard that begins later than this goes out at priority 2 at most, and again when it is near.
  static let horizon = 12.0 * 3600

  /// In order of arrival.
  let bulletins: [Bulletin]

  /// The messages that no other has replaced.
  var standing: [Bulletin] { bulletins.indices.filter { !isReplaced($0) }.map { bulletins[$0] } }

  /// The message that ended the event, if one did. Where a part of it was replaced by another warning, that counts.
  var end: Bulletin? {
    let ends = standing.filter(\.isEnd)
    return ends.first(where: \.isReplacement) ?? ends.max { $0.sentOrEpoch < $1.sentOrEpoch }
  }

  /// When a hazard that is far off comes near.
  func nextChange(after now: Instant) -> Instant? {
    let onsets = standing.flatMap(\.hazards).compactMap(\.onset)
    return onsets.map { $0 - Self.horizon }.filter { $0 > now }.min()
  }

  /// Whether a later message has taken the place of the one at `index`.
  func isReplaced(_ index: Int) -> Bool {
    let old = bulletins[index]
    if !old.zones.isEmpty, !old.isEnd, old.zones.isSubset(of: endedZones(after: old)) { return true }
    return bulletins.indices.contains { other in
      Self.replaces(bulletins[other], old, arrivedLater: other > index)
    }
  }

  /// The zones in which a later message has ended the warning.
  func endedZones(after old: Bulletin) -> Set<ZoneName> {
    let ends = bulletins.filter { new in
      new.isEnd && (new.sentOrEpoch > old.sentOrEpoch || new.references.contains(old.name))
    }
    return Set(ends.flatMap(\.zones))
  }

  private static func replaces(_ new: Bulletin, _ old: Bulletin, arrivedLater: Bool) -> Bool {
    guard new.version != old.version, !old.references.contains(new.name) else { return false }
    let namesOld = new.references.contains(old.name)
    let isCorrection = new.sentOrEpoch == old.sentOrEpoch && new.name == old.name && arrivedLater
    guard namesOld || new.sentOrEpoch > old.sentOrEpoch || isCorrection else { return false }

    if haveSameSchemes(new, old) {
      // The end of a warning in some of its zones leaves it standing in the others.
      if new.isEnd, !old.isEnd { return false }
      if !new.isEnd, !namesOld, new.zones.isDisjoint(with: old.zones) { return false }
    }
    // Two agencies' figures for one earthquake stand side by side.
    return namesOld || new.quake == nil || new.source == old.source
  }

  private static func haveSameSchemes(_ one: Bulletin, _ other: Bulletin) -> Bool {
    !one.zones.isEmpty && Set(one.zones.map(\.scheme)) == Set(other.zones.map(\.scheme))
  }
}
