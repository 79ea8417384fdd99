import TocsinSupport

package enum Priority: Int, CaseIterable, Comparable, Sendable {
  case background, low, normal, high, urgent, emergency

  package init(clamping level: Int) {
    self = Priority(rawValue: level.clamped(to: 0...5)) ?? .emergency
  }

  package static func < (left: Priority, right: Priority) -> Bool { left.rawValue < right.rawValue }

  /// Priorities 4 and 5 are taken under any load, and never displaced on an offline phone.
  package var isUrgent: Bool { rawValue >= 4 }
  /// Priorities 0 to 2 are not stored for an offline phone that has an urgent push waiting.
  package var isRoutine: Bool { rawValue <= 2 }
  /// Seconds for which an alert lives unless it says otherwise.
  package var usualLifetime: Double { self == .emergency ? 3600 : 86400 }
}
