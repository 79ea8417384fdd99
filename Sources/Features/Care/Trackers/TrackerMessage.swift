import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What one request of a tracker app says.
struct TrackerMessage: Sendable {
  var fixes: [Fix] = []
  var isSOS = false
}

extension TrackerMessage {
  init(ownTracks body: JSON, now: Instant) {
    let kilometrePerHour = 1 / 3.6
    let dialect = TrackerDialect(
      accuracy: "acc", time: "tst", altitude: "alt", speed: "vel", heading: "cog", battery: "batt",
      speedUnit: kilometrePerHour)
    let located = (body.array ?? [body]).filter { ["location", "transition"].contains($0["_type"]?.string) }
    self.init(fixes: located.compactMap { dialect.fix(from: $0, now: now) })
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
}
