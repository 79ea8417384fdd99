import TocsinModel
import TocsinStore
import TocsinSupport

/// One message from an official source, whatever its format.
struct Bulletin: Sendable {
  /// The aliases that count.
  static let aliasLimit = 2000
  /// Bytes of an identifier or a name.
  static let nameLimit = 500
  /// Seconds for which a hazard with no expiry lasts, and for which any lasts at most.
  private static let usualLifetime = 86400.0
  private static let longestLifetime = 28.0 * 86400

  /// As the source wrote it.
  var identifier: String
  /// Tells this message from those of all other sources.
  var name: String
  var source = ""
  var author: String?
  /// The names of the messages that it replaces.
  var references: [String] = []
  /// Further names of its event.
  var aliases: [String] = []
  /// The incidents that it belongs to. Other hazards in other places may belong to them too.
  var incidents: [String] = []
  var sent: Instant?
  /// Whether it says that the hazard is over.
  var isEnd = false
  /// Whether it is an end only because another warning takes its place, so that an all-clear would be false.
  var isReplacement = false
  /// Whether it may be a test, although it calls itself actual.
  var mayBeTest = false
  /// Why it must never go out.
  var flaw: String?
  /// Whether the flaw may hide a real warning, as a test or an outdated entry does not.
  var isUnreadable = false
  var hazards: [HazardInfo] = []
  var quake: Quake?

  /// A digest of what the source said, before any rule.
  var version = ""
  /// Whether its feed wants a person to approve it.
  var isHeld = false
  /// The id of the principal who posted it, on whose rights it goes out. Nil for a message from a feed.
  var poster: String?

  init(_ identifier: String, name: String? = nil, flaw: String? = nil) {
    self.identifier = identifier.cut(to: Self.nameLimit)
    self.name = (name ?? identifier).cut(to: Self.nameLimit)
    self.flaw = flaw
  }

  /// The zones of each hazard's best scheme.
  var zones: Set<ZoneName> { Set(hazards.flatMap { $0.zones.first ?? [] }) }

  /// All names by which its event is found.
  var eventNames: [String] {
    let names: [String] = [name] + references + aliases.prefix(Self.aliasLimit)
    return names.map { $0.cut(to: Self.nameLimit) }
  }

  /// For putting messages in order. One with no date is older than all others.
  var sentOrEpoch: Instant { sent ?? .epoch }

  func expiry(of hazard: HazardInfo, at now: Instant) -> Instant {
    let sent = sent ?? now
    let usualExpiry = max(sent, hazard.onset ?? sent) + Self.usualLifetime
    return min(hazard.expires ?? usualExpiry, sent + Self.longestLifetime)
  }

  func isLive(at time: Instant) -> Bool {
    hazards.contains { expiry(of: $0, at: time) > time }
  }

  /// The message under names that only those with the same scope share. It then joins no official event, which it could
  /// otherwise end, or keep from all who are outside that scope.
  func confined(to scope: AccessScope) throws -> Bulletin {
    let prefix = try shortDigest(JSONCoding.stored(scope).bytes) + " "
    var bulletin = self
    bulletin.name = (prefix + name).cut(to: Self.nameLimit)
    bulletin.references = references.map { (prefix + $0).cut(to: Self.nameLimit) }
    bulletin.aliases = aliases.map { prefix + $0 }
    bulletin.incidents = incidents.map { (prefix + $0).cut(to: Self.nameLimit) }
    bulletin.quake = nil
    return bulletin
  }

  /// Whether two messages of one incident tell of the same thing, so that the later takes the place of the earlier.
  func isReissue(of other: Bulletin) -> Bool {
    guard !hazards.isEmpty, !other.hazards.isEmpty else { return true }
    return hazards.contains { hazard in
      other.hazards.contains { otherHazard in
        let isSameKind = isEnd || other.isEnd || hazard.event.lowercased() == otherHazard.event.lowercased()
        return isSameKind && hazard.isInSamePlace(as: otherHazard)
      }
    }
  }

  /// A message with no date counts as sent when it arrives.
  func dated(_ now: Instant) -> Bulletin {
    var bulletin = self
    bulletin.sent = sent ?? now
    return bulletin
  }
}
