import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var audiences: AudienceFinder { AudienceFinder(transaction: self) }
}

/// A part of an audience: all of its devices beyond some id, up to and with `through`, in order of id.
struct AudiencePage {
  var recipients: [Recipient] = []
  var through = Device.ID.highest

  var isLast: Bool { through == .highest }
  var devices: [Device.ID] { recipients.map(\.device) }

  mutating func cut(at limit: Device.ID) {
    guard limit < through else { return }
    through = limit
    recipients.removeAll { $0.device > limit }
  }

  /// Both pages must start at the same id. The union ends where the shorter one does.
  mutating func unite(with other: AudiencePage) {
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

/// Finds the devices of an audience, a bounded page at a time.
package struct AudienceFinder: TransactionScoped {
  /// Which states of a device let it be targeted.
  enum Eligibility {
    /// For a crowd, such as everyone or a topic.
    case active
    /// For devices that are named.
    case alive
    /// For tokens that are named. The push to a dead one fails, and so shows in the counts.
    case any

    func includes(_ state: Device.State?) -> Bool {
      switch self {
      case .active: state == .active
      case .alive: state?.isAlive == true
      case .any: true
      }
    }
  }

  /// Devices that are looked at for one page, at least and for each configured channel.
  private static let smallestPage = 5000
  private static let pagePerChannel = 50
  /// Devices that are looked at for each topic of a page, however many topics there are.
  private static let smallestTopicPage = 200
  /// Positions that are read by cell in one go. A larger area is walked in order of id, like any other audience.
  private static let largestIndexedArea = 200_000

  package let transaction: AppTransaction

  /// A page makes a batch for each of its channels, so with many channels a short one would make tiny batches.
  private var pageSize: Int {
    (Self.pagePerChannel * installation.channels.count).clamped(to: Self.smallestPage...RecipientRun.longest)
  }

  /// How many devices an alert to `audience` and `others` would target now.
  package func count(_ audience: Audience, and others: Audience? = nil) throws -> Int {
    var count = 0
    var after = Device.ID.lowest
    while after < .highest {
      var page = try page(of: audience, after: after)
      if let others { page.unite(with: try self.page(of: others, after: after)) }
      count += page.recipients.count
      after = page.through
    }
    return count
  }

  /// How many devices `unlocated` would add to an audience, and how many more `stale` would add beyond those.
  package func countDoubtful(in audience: Audience) throws -> (unlocated: Int, stale: Int) {
    guard audience.isLocated else { return (0, 0) }
    var widened = audience
    widened.includesUnlocated = false
    widened.includesStale = false
    let inside = try count(widened)
    widened.includesUnlocated = true
    let withUnlocated = try count(widened)
    widened.includesStale = true
    return (withUnlocated - inside, try count(widened) - withUnlocated)
  }

  func page(of audience: Audience, after: Device.ID) throws -> AudiencePage {
    let channels = installation.pushChannels(of: audience.apps)
    guard audience.isLocated else { return try pageAnywhere(of: audience, after: after, on: channels) }
    let areas = try audience.shapes.map(transaction.shapes.area)
    if after == .lowest, audience.topics == nil, !audience.includesDoubtful,
      let inside = try transaction.positions.recipients(touching: areas, on: channels, limit: Self.largestIndexedArea)
    {
      return AudiencePage(recipients: inside)
    }
    var page = try pageAnywhere(of: audience, after: after, on: channels)
    let whereabouts = try transaction.positions.whereabouts(of: page.devices, in: areas)
    let located = audience.includesStale ? whereabouts.locatedLately : whereabouts.located
    page.recipients.removeAll { recipient in
      let countsAsUnlocated = audience.includesDoubtful && !located.contains(recipient.device)
      return !whereabouts.inside.contains(recipient.device) && !countsAsUnlocated
    }
    return page
  }

  /// Those of `devices` that are eligible and on one of `channels`.
  func reachable(_ devices: [Device.ID], on channels: [Channel.ID], if eligibility: Eligibility = .alive) throws
    -> AudiencePage
  {
    guard let first = devices.first else { return AudiencePage() }
    let match: SQL = devices.count == 1 ? "= \(first)" : "\(in: devices)"
    return try scan(
      "devices d WHERE d.id \(match) ORDER BY d.id", limit: devices.count + 1, on: channels, if: eligibility)
  }

  /// A page of the audience without regard to its area.
  private func pageAnywhere(of audience: Audience, after: Device.ID, on channels: [Channel.ID]) throws -> AudiencePage {
    if let named = try namedDevices(of: audience) {
      var wanted = named.filter { $0 > after }
      if let topics = audience.topics {
        wanted = try sql.values(
          "SELECT DISTINCT device_id FROM device_topics WHERE device_id \(in: wanted) AND topic IN \(list: topics)")
      }
      return try reachable(wanted, on: channels, if: audience.isByToken ? .any : .alive)
    }
    guard let topics = audience.topics else {
      return try scan("devices d WHERE d.id > \(after) ORDER BY d.id", limit: pageSize, on: channels)
    }
    var page = AudiencePage()
    for topic in topics {
      let source: SQL = """
        device_topics t JOIN devices d ON d.id = t.device_id WHERE t.topic = \(topic) AND t.device_id > \(after)
        AND d.id > \(after) ORDER BY t.device_id
        """
      page.unite(with: try scan(source, limit: max(Self.smallestTopicPage, pageSize / topics.count), on: channels))
    }
    return page
  }

  /// The devices that the audience names, or whose people it names. Nil if it names neither.
  private func namedDevices(of audience: Audience) throws -> [Device.ID]? {
    guard let people = try audience.people.map(transaction.people.withSuccessors) else { return audience.devices }
    let owned: [Device.ID] = try sql.values(
      "SELECT id FROM devices WHERE person_id \(in: people) AND person_id IS NOT NULL")
    guard let devices = audience.devices else { return owned }
    return Array(Set(owned).intersection(devices))
  }

  /// The state and the channel are tested here and not in the query, so that the limit bounds the rows that are read.
  private func scan(_ source: SQL, limit: Int, on channels: [Channel.ID], if eligibility: Eligibility = .active) throws
    -> AudiencePage
  {
    var page = AudiencePage()
    var seen = 0
    try sql.each("SELECT d.id, d.channel_id, d.state FROM \(source) LIMIT \(limit)") { row in
      let recipient = try Recipient(device: row["id"], channel: row["channel_id"])
      let state: Int = try row["state"]
      if eligibility.includes(Device.State(rawValue: state)), channels.contains(recipient.channel) {
        page.recipients.append(recipient)
      }
      seen += 1
      if seen == limit { page.through = recipient.device }
    }
    return page
  }
}
