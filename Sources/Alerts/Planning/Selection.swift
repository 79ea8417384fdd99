import TocsinDatabase
import TocsinSupport

/// A device that can be pushed to.
package struct Recipient: Sendable, Equatable {
  package let device: Int64
  package let channel: Int64
}

/// A stretch of an audience: all of its devices beyond some id, up to and with `through`.
struct Stretch {
  var recipients: [Recipient] = []
  /// `Int64.max` when nobody comes after.
  var through = Int64.max

  mutating func cut(at limit: Int64) {
    guard limit < through else { return }
    through = limit
    recipients.removeAll { $0.device > limit }
  }

  /// Both must start at the same id.
  mutating func unite(with other: Stretch) {
    var other = other
    cut(at: other.through)
    other.cut(at: through)
    guard !recipients.isEmpty else {
      recipients = other.recipients
      return
    }
    let known = Set(recipients.lazy.map(\.device))
    recipients += other.recipients.filter { !known.contains($0.device) }
    recipients.sort { $0.device < $1.device }
  }
}

/// Finds the devices of an audience, in order of id and a bounded stretch at a time.
extension Books {
  /// Devices looked at in one stretch: a few milliseconds of the writer's time.
  static let stretchSize = 5000

  /// Positions that are read by cell in one go. A larger area is walked in order of id, like any other audience.
  private static let areaSize = 200_000

  func stretch(of audience: Audience, after: Int64) throws -> Stretch {
    let (channels, areas) = (pushChannels(of: audience.apps), try audience.shapes.map(area))
    guard audience.isLocated else { return try stretch(of: audience, after: after, on: channels) }
    if after == 0, audience.topics == nil, !audience.includesUnlocated,
      let inside = try recipients(touching: areas, on: channels, limit: Self.areaSize)
    {
      return Stretch(recipients: inside)
    }
    var stretch = try stretch(of: audience, after: after, on: channels)
    let (inside, located) = try whereabouts(of: stretch.recipients.map(\.device), in: areas)
    stretch.recipients.removeAll {
      !inside.contains($0.device) && (!audience.includesUnlocated || located.contains($0.device))
    }
    return stretch
  }

  /// The audience wherever its devices are.
  private func stretch(of audience: Audience, after: Int64, on channels: [Int64]) throws -> Stretch {
    let owned = try audience.people.map {
      try db.numbers("SELECT id FROM devices WHERE person_id \(in: $0) AND person_id IS NOT NULL")
    }
    if let devices = owned.map({ Array(Set($0).intersection(audience.devices ?? $0)) }) ?? audience.devices {
      var wanted = devices.filter { $0 > after }
      if let topics = audience.topics {
        wanted = try db.numbers(
          "SELECT DISTINCT device_id FROM device_topics WHERE device_id \(in: wanted) AND topic IN \(list: topics)")
      }
      return try reachable(wanted, on: channels)
    }
    guard let topics = audience.topics else {
      return try scan("devices d WHERE d.id > \(after) ORDER BY d.id", limit: Self.stretchSize, on: channels)
    }
    var all = Stretch()
    for topic in topics {
      let source: SQL = """
        device_topics t JOIN devices d ON d.id = t.device_id WHERE t.topic = \(topic) AND t.device_id > \(after)
        AND d.id > \(after) ORDER BY t.device_id
        """
      all.unite(with: try scan(source, limit: max(200, Self.stretchSize / topics.count), on: channels))
    }
    return all
  }

  /// Those of `devices` that are active and on one of `channels`.
  func reachable(_ devices: [Int64], on channels: [Int64]) throws -> Stretch {
    guard let first = devices.first else { return Stretch() }
    let match: SQL = devices.count == 1 ? "= \(first)" : "\(in: devices)"
    return try scan("devices d WHERE d.id \(match) ORDER BY d.id", limit: devices.count + 1, on: channels)
  }

  func pushChannels(of apps: [String]? = nil) -> [Int64] {
    installation.channels.filter { $0.platform != .tracker && apps?.contains($0.app) != false }.map(\.id)
  }

  /// The filter is here and not in the query, so that the limit bounds the rows that are read.
  private func scan(_ source: SQL, limit: Int, on channels: [Int64]) throws -> Stretch {
    var (stretch, seen) = (Stretch(), 0)
    try db.each("SELECT d.id, d.channel_id, d.state FROM \(source) LIMIT \(limit)") { row in
      let recipient = Recipient(device: row.int64(0), channel: row.int64(1))
      if row.int(2) == 0, channels.contains(recipient.channel) { stretch.recipients.append(recipient) }
      seen += 1
      if seen == limit { stretch.through = recipient.device }
    }
    return stretch
  }

  /// How many devices of an audience with an area have no recent fix, and watch no spot inside it.
  package func unlocated(in audience: Audience) throws -> Int {
    guard audience.isLocated else { return 0 }
    var (with, without) = (audience, audience)
    (with.includesUnlocated, without.includesUnlocated) = (true, false)
    return try reach(of: with) - reach(of: without)
  }

  /// How many devices an alert to `audience` and `others` would target now.
  package func reach(of audience: Audience, and others: Audience? = nil) throws -> Int {
    var (count, after) = (0, Int64(0))
    while after < .max {
      var stretch = try stretch(of: audience, after: after)
      if let others { stretch.unite(with: try self.stretch(of: others, after: after)) }
      (count, after) = (count + stretch.recipients.count, stretch.through)
    }
    return count
  }
}
