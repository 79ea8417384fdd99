import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What one request of a tracker app says.
struct TrackerMessage: Sendable {
  /// Traccar's names of the alarms that concern a person, in lower case.
  private static let alarmKinds: [String: CareAlertKind] = [
    "sos": .sos, "falldown": .fall, "removing": .strap, "tampering": .strap,
  ]

  var fixes: [Fix] = []
  var alarms: Set<CareAlertKind> = []
  /// Whether it says that the tracker is alive now, although its fix may be old. So does any message with no fix.
  var isPing = false
  /// Percent, for a message with no new fix.
  var battery: Double?

  /// - Parameter names: One name, or several with commas between them.
  mutating func addAlarms(named names: JSON?) {
    let words = names?.string?.lowercased().split(separator: ",") ?? []
    alarms.formUnion(words.compactMap { Self.alarmKinds[$0.trimmed] })
  }
}

extension TrackerMessage {
  init(ownTracks body: JSON, now: Instant) {
    let kilometrePerHour = 1 / 3.6
    let dialect = TrackerDialect(
      accuracy: "acc", time: "tst", altitude: "alt", speed: "vel", heading: "cog", battery: "batt",
      speedUnit: kilometrePerHour)
    let located = (body.array ?? [body]).filter { ["location", "transition"].contains($0["_type"]?.string) }
    self.init(fixes: located.compactMap { dialect.fix(from: $0, now: now) })
    // A ping repeats the last fix with its old time, and has the battery's present charge.
    guard let ping = located.last(where: { $0["t"]?.string == "p" }) else { return }
    isPing = true
    battery = dialect.charge(in: ping)
  }

  init(overland body: JSON, now: Instant) {
    let dialect = TrackerDialect(
      accuracy: "horizontal_accuracy", heading: "course", battery: "battery_level", batteryUnit: 100)
    self.init()
    for feature in body["locations"]?.array ?? [] {
      let point = feature["geometry"]?["coordinates"]?.array ?? []
      var facts = feature["properties"] ?? [:]
      facts["lon"] = point.first
      facts["lat"] = point.dropFirst().first
      if let fix = dialect.fix(from: facts, now: now) { fixes.append(fix) }
    }
  }

  /// A position or an event that a Traccar server forwards as JSON.
  init(traccar body: JSON, now: Instant) {
    let dialect = TrackerDialect(
      lat: "latitude", lon: "longitude", time: "fixTime", heading: "course", battery: "batteryLevel",
      speedUnit: TrackerDialect.knot)
    var facts = body["position"] ?? [:]
    facts["batteryLevel"] = facts["attributes"]?["batteryLevel"]
    self.init(battery: dialect.charge(in: facts))
    addAlarms(named: facts["attributes"]?["alarm"])
    addAlarms(named: body["event"]?["attributes"]?["alarm"])
    // With no satellites in sight, a watch or the server repeats the last position and marks it so.
    let isCurrent = facts["valid"]?.bool != false && facts["outdated"]?.bool != true
    if isCurrent, let fix = dialect.fix(from: facts, now: now) { fixes = [fix] }
  }
}
