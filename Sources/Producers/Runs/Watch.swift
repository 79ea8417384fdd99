import TocsinFormats
import TocsinSupport

/// What a live run is watched for, and on whose behalf.
struct Watch: Sendable, JSONRepresentable {
  /// Metres that count as having moved.
  static let step = 30.0

  /// The one device whose fixes count.
  var device: Int64?
  var contact: Int64?
  /// Seconds without moving after which the contact is told.
  var patience = 300.0
  /// Where the runner was when last seen to move, and when the recording last began.
  var anchor: Point?, since = Instant.epoch
  var isStill = false, hasWorried = false

  var json: JSON {
    [
      "device": device, "contact": contact, "patience": patience, "anchor": anchor, "since": since.milliseconds,
      "still": isStill,
      "worried": hasWorried,
    ]
  }
}

extension Watch {
  init(stored json: JSON) {
    self.init(
      device: json["device"]?.int.map(Int64.init), contact: json["contact"]?.int.map(Int64.init),
      patience: json["patience"]?.double?.clamped(to: 1...86400) ?? 300,
      anchor: Point(stored: json["anchor"]), since: Instant(stored: json["since"]?.int ?? 0),
      isStill: json["still"]?.bool == true, hasWorried: json["worried"]?.bool == true)
  }
}
