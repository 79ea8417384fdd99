import TocsinDatabase
import TocsinFormats
import TocsinSupport

package enum Priority: Int, CaseIterable, Comparable, Sendable, JSONRepresentable, SQLBindable {
  case background, low, normal, high, urgent, emergency

  package init(_ field: Field) throws(Problem) { self.init(clamping: try field.int(0...5)) }

  package init(clamping level: Int) { self = Priority(rawValue: level.clamped(to: 0...5)) ?? .emergency }

  package static func < (left: Priority, right: Priority) -> Bool { left.rawValue < right.rawValue }

  /// 4 and 5: taken under any load, and never displaced on an offline phone.
  package var isUrgent: Bool { rawValue >= 4 }
  /// 0 to 2: not stored for an offline phone that has an urgent push waiting.
  package var isRoutine: Bool { rawValue <= 2 }
  package var usualLifetime: Double { self == .emergency ? 3600 : 86400 }
  package var urgency: Urgency { isUrgent ? .urgent : .normal }
}
