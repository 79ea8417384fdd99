import TocsinFormats
import TocsinStore
import TocsinSupport

/// A limit at which caretakers are told. The names are stored, and are those of the API.
enum Threshold: String, CaseIterable {
  case silenceMinutes = "silence_minutes"
  case silenceInsideMinutes = "silence_inside_minutes"
  case silenceMissingMinutes = "silence_missing_minutes"
  case batteryPercent = "battery_percent"
  case homeDays = "home_days"
  case repeatMinutes = "repeat_minutes"
  case escalateAfter = "escalate_after"

  fileprivate var usual: Double {
    switch self {
    case .silenceMinutes: 75
    case .silenceInsideMinutes: 720
    case .silenceMissingMinutes: 20
    case .batteryPercent: 15
    case .homeDays, .repeatMinutes, .escalateAfter: 3
    }
  }

  fileprivate var range: ClosedRange<Double> {
    switch self {
    case .silenceMinutes, .silenceInsideMinutes, .silenceMissingMinutes: 5...10_000
    case .batteryPercent: 0...80
    case .homeDays: 1...365
    case .repeatMinutes: 1...60
    case .escalateAfter: 1...20
    }
  }
}

/// One patient's thresholds. Only those that a caretaker has chosen are stored.
struct Thresholds: Sendable {
  private var chosen: [String: Double] = [:]

  subscript(threshold: Threshold) -> Double {
    chosen[threshold.rawValue]?.clamped(to: threshold.range) ?? threshold.usual
  }

  /// The value of every threshold, by its name.
  var all: [String: Double] {
    Dictionary(uniqueKeysWithValues: Threshold.allCases.map { ($0.rawValue, self[$0]) })
  }

  /// A null brings back the usual value.
  mutating func change(by fields: Field) throws(Problem) {
    for threshold in Threshold.allCases where fields.json[threshold.rawValue] != nil {
      chosen[threshold.rawValue] = try fields[threshold.rawValue]?.double(threshold.range)
    }
  }
}

extension Thresholds: Codable {
  init(from decoder: any Decoder) throws {
    chosen = try decoder.singleValueContainer().decode([String: JSON].self).compactMapValues(\.double)
  }

  func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(chosen)
  }
}
